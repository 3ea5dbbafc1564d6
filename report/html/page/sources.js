// Says which run a figure comes from. A device's runs are numbered by date.

/**
 * @param {Device} device
 * @param {number} number
 */
function runTitle({ runs }, number) {
  return `Run ${number + 1}, ${runName(runs[number])}: ${runs[number].command}`;
}

/**
 * A small link to the run's circumstances.
 * @param {Device} device
 * @param {number} number
 */
function runTag(device, number) {
  const link = linkTo(`run ${number + 1}`, {
    [`run ${device.title}`]: String(number + 1),
    at: idOf(`runs ${device.title}`),
  });
  link.className = 'source';
  link.title = runTitle(device, number);
  return link;
}

/** @param {{run: number}[]} items */
function runsOf(items) {
  return [...new Set(items.map((item) => item.run))].sort((a, b) => a - b);
}

/**
 * @param {Device} device
 * @param {SourcedText} line
 * @param {boolean} tagged
 */
function sourcedText(device, { text, run }, tagged) {
  const made = sentence(text);
  return tagged ? element('span', '', made, ' ', runTag(device, run)) : made;
}

/**
 * Each heading, with its lines beneath. Lines of one run share a tag.
 * @param {Device} device
 * @param {Section[]} sections
 * @param {boolean} tagged
 * @param {string} place What tells this list from the device's others.
 */
function sectionList(device, sections, tagged, place) {
  /** @type {(section: Section, at: number) => HTMLElement[]} */
  const draw = ({ heading, part, fault, lines, table }, at) => {
    const shared = runsOf(lines).length === 1;
    const list = bullets(lines.map((line) => sourcedText(device, line, tagged && !shared)));
    const body = table ? element('div', '', list, textTable(table)) : list;
    if (part) {
      const made = fold(`${heading} ${place} ${at} ${device.title}`, heading, body);
      made.classList.add('part');
      made.children[0].classList.toggle('fault', fault);
      return [made];
    }
    const title = element('h4', '', heading, ' ');
    if (tagged && shared) title.append(runTag(device, lines[0].run));
    return [title, body];
  };
  return sections.flatMap(draw);
}

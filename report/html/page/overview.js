// The top of the page: what went wrong, then each device's headline figures and findings.

/**
 * @param {Device} device
 * @param {boolean} tagged
 */
function headlineFigures(device, tagged) {
  const tiles = device.tiles.map(({ figure, label, remarks, run }) =>
    element(
      'div',
      '',
      element('div', '', element('b', '', figure), ' ', tagged ? runTag(device, run) : ''),
      element('span', '', label),
      element('small', '', remarks),
    ),
  );
  return element('div', 'figures', ...tiles);
}

/**
 * The first few sections, and the rest on request.
 * @param {Device} device
 * @param {boolean} tagged
 */
function findingsList(device, tagged) {
  const enoughLines = 10;
  const { findings } = device;
  const linesIn = (/** @type {Section[]} */ sections) =>
    sections.flatMap((one) => (one.part ? [] : one.lines)).length;
  const end = findings.findIndex(
    ({ part }, at) => !part && linesIn(findings.slice(0, at)) >= enoughLines,
  );
  if (end < 0 || onPaper()) return sectionList(device, findings, tagged, 'first');
  const rest = findings.slice(end);
  return [
    ...sectionList(device, findings.slice(0, end), tagged, 'first'),
    fold(
      `findings ${device.title}`,
      counted(linesIn(rest), 'more finding'),
      element('div', '', ...sectionList(device, rest, tagged, 'more')),
    ),
  ];
}

/**
 * @param {Device} device
 * @param {number} index
 */
function deviceCard(device, index) {
  const { tiles, findings, open } = device;
  const runs = runsOf([...tiles, ...findings.flatMap((section) => section.lines), ...open]);
  const tagged = runs.length > 1;
  const made = card(
    device.title,
    device.driver,
    headlineFigures(device, tagged),
    ...findingsList(device, tagged),
  );
  if (findings.length === 0)
    made.append(bullets(['These cases settle no question; the table has them all.']));
  if (open.length > 0) {
    const lines = bullets(open.map((line) => sourcedText(device, line, tagged)));
    made.append(fold(`questions ${device.title}`, `Open questions (${open.length})`, lines));
  }
  const key = runs.map((run) => element('small', '', runTitle(device, run)));
  made.append(element('div', 'key', ...key));
  made.classList.add('device', 'long');
  made.style.borderTopColor = colourOf(index);
  return made;
}

/** @param {Device[]} devices */
function overview(devices) {
  return [
    ...alarmCard(devices),
    ...changesCard(devices),
    element('div', 'grid findings', ...devices.map(deviceCard)),
  ];
}

// What has changed over the runs, and what went wrong in them, for the top of the page.

/** @param {string} name */
function historyLink(name) {
  return linkTo(name, { case: name, at: 'history' });
}

/** @param {Change['cases'][0]} one */
function changedCase({ name, what, note }) {
  const title = element('b', '', historyLink(name), `: ${what}`);
  return element('div', '', title, element('div', 'sentence note', note));
}

/**
 * Cases that changed together are one item, so that its commit is never far down a list.
 * @param {Device} device
 * @param {Change} change
 * @param {boolean} named Whether to name the device.
 */
function changeItem(device, { state, what, text, cases }, named) {
  const when = element('div', '', `${named ? `${device.title}: ` : ''}${text}`);
  if (cases.length === 1) {
    const made = changedCase(cases[0]);
    made.children[0].after(when);
    return made;
  }
  const title = element('b', '', `${cases.length} cases: ${what}`);
  const list = bullets(cases.map(changedCase));
  if (cases.length <= 3) return element('div', '', title, when, list);
  const summary = `${cases[0].name} and ${cases.length - 1} more`;
  const key = `${state} ${device.title} ${cases[0].name} ${text}`;
  return element('div', '', title, when, fold(key, summary, list));
}

/**
 * @param {Device[]} devices
 * @param {Change['state']} state
 */
function changeItems(devices, state) {
  return devices
    .flatMap((device) =>
      device.changes.filter((one) => one.state === state).map((change) => ({ device, change })),
    )
    .sort((a, b) => b.change.weight - a.change.weight)
    .map(({ device, change }) => changeItem(device, change, devices.length > 1));
}

/**
 * What is wrong now, and was not expected to be.
 * @param {Device[]} devices
 */
function alarmCard(devices) {
  const items = [
    ...changeItems(devices, 'broken'),
    ...devices.flatMap((device) =>
      device.problems.map((line) =>
        element(
          'div',
          '',
          devices.length > 1 ? `${device.title}: ` : '',
          sourcedText(device, line, device.runs.length > 1),
        ),
      ),
    ),
  ];
  if (items.length === 0) return [];
  const title = element('h3', '', 'Wrong, failed or incomplete');
  return [element('div', 'card alarm long', title, bullets(items))];
}

/** @param {Device[]} devices */
function changesCard(devices) {
  /** @type {(state: Change['state'], title: string) => Node[]} */
  const shown = (state, title) => {
    const items = changeItems(devices, state);
    return items.length > 0
      ? [element('h4', '', title), ...shortList(state, items, 'changes')]
      : [];
  };
  /** @type {(state: Change['state'], title: string) => Node[]} */
  const folded = (state, title) => {
    const items = changeItems(devices, state);
    return items.length > 0 ? [fold(state, `${title} (${items.length})`, bullets(items))] : [];
  };
  const parts = [
    ...shown('new', 'Newly slower'),
    ...shown('slower', 'Still slower, the largest first'),
    ...folded('known', 'Known failures, which --expect lists'),
    ...folded('faster', 'Faster'),
    ...folded('past', 'Mended, undone or out of date'),
    ...(onPaper() ? [] : folded('spike', 'Single spikes')),
  ];
  if (parts.length === 0) return [];
  return [
    element('div', 'card notice long', element('h3', '', 'Changes and known failures'), ...parts),
  ];
}

// What has changed over the runs, and what went wrong in them, for the top of the page.

const SHIFT_NAMES = {
  new: 'not yet confirmed',
  creep: 'slow creep',
  step: 'lasting step',
  spike: 'single spike',
};

/**
 * @param {Device} device
 * @param {Shift} shift
 * @param {string} amount
 */
function shiftText({ runs }, { run, from, kind, ratio }, amount) {
  const what = `${runName(runs[run])}: ${SHIFT_NAMES[kind]}${amount}`;
  if (kind === 'spike') return what;
  if (kind === 'creep') return `${what} since ${runName(runs[from])}`;
  const driver = runs[run].driver === runs[from].driver ? '' : ', with a new driver';
  return `${what}${driver}. ${ratio > 1 ? 'Last good' : 'Before it'}: ${runName(runs[from])}`;
}

/**
 * @param {Device} device
 * @param {string} name
 * @param {Series['lapses'][0]} lapse
 */
function lapseText(device, name, [run, status]) {
  const line = device.runs[run].problems.find((one) => one.startsWith(`${name}: ${status}`));
  return line?.slice(name.length + 2) ?? status;
}

/**
 * What a bisection needs of a case's latest fault: the runs on either side of it.
 * @param {Device} device
 * @param {string} name
 */
function faultSpanText({ runs, series }, name) {
  const { points = [], lapses = [] } = series.find((one) => one.name === name) ?? {};
  const byDate = (/** @type {number[]} */ places) =>
    places.map((place) => runs[place]).sort((a, b) => a.date.localeCompare(b.date));
  const good = byDate(points.map(([run]) => run));
  const bad = byDate(lapses.map(([run]) => run));
  const end = bad.at(-1)?.date ?? '';
  const before = good.filter((run) => run.date < end).at(-1);
  const first = before && bad.find((run) => run.date > before.date);
  const after = bad.length > 0 && good.find((run) => run.date > end);
  return [
    before && first ? `Last good: ${runName(before)}. First bad: ${runName(first)}.` : '',
    after ? `Good again: ${runName(after)}.` : '',
  ]
    .join(' ')
    .trim();
}

/** @param {string} name */
function historyLink(name) {
  return linkTo(name, { case: name, at: 'history' });
}

/**
 * The cases that moved together are one item, the most moved first.
 * @param {Device} device
 */
function changesOf(device) {
  /** @type {Map<string, {name: string, shift: Shift}[]>} */
  const groups = new Map();
  for (const { name, shifts } of device.series) {
    for (const shift of shifts.filter((one) => one.kind !== 'spike')) {
      const key = [shift.kind, shift.run, shift.from, shift.ratio > 1].join();
      groups.set(key, [...(groups.get(key) ?? []), { name, shift }]);
    }
  }
  const extent = (/** @type {{shift: Shift}} */ { shift }) => Math.abs(Math.log(shift.ratio));
  return [...groups.values()].map((cases) => {
    cases.sort((a, b) => extent(b) - extent(a));
    return { device, cases, shift: cases[0].shift, extent: extent(cases[0]) };
  });
}

/** @param {Device[]} devices */
function changesCard(devices) {
  const named = 6;
  const dateOf = (/** @type {{device: Device, shift: Shift}} */ { device, shift }) =>
    device.runs[shift.run].date;
  const items = devices
    .flatMap(changesOf)
    .sort(
      (a, b) =>
        Number(b.shift.ratio > 1) - Number(a.shift.ratio > 1) ||
        Number(b.shift.kind === 'new') - Number(a.shift.kind === 'new') ||
        dateOf(b).localeCompare(dateOf(a)) ||
        b.extent - a.extent,
    )
    .map(({ device, cases, shift }) => {
      const names = cases.flatMap(({ name }, at) => [at > 0 ? ', ' : '', historyLink(name)]);
      const amount = cases.length > 1 ? `up to ${shift.text}` : shift.text;
      const where = devices.length > 1 ? `${device.title}: ` : '';
      const rest = element('div', '', ...names.slice(2 * named + 1));
      return element(
        'div',
        '',
        element('b', '', ...names.slice(0, 2 * named), `: ${amount}`),
        element('div', '', `${where}${shiftText(device, shift, '')}`),
        cases.length > named
          ? fold(
              `${device.title} ${cases[0].name} ${dateOf({ device, shift })}`,
              counted(cases.length - named, 'more case'),
              rest,
            )
          : '',
      );
    });
  if (items.length === 0) return [];
  const caption = 'Slowdowns come first. Three runs confirm a step.';
  const made = card('Changes in speed', caption, ...shortList('changes', items, 'changes'));
  made.classList.add('notice', 'long');
  return [made];
}

/**
 * The faults that a device's latest results do not show.
 * @param {Device[]} devices
 */
function otherFaultsCard(devices) {
  const faults = devices.flatMap((device) =>
    device.series.flatMap(({ name, lapses }) => {
      if (lapses.length === 0 || device.problems.some((one) => one.name === name)) return [];
      const dateOf = (/** @type {Series['lapses'][0]} */ [run]) => device.runs[run].date;
      const last = lapses.reduce((a, b) => (dateOf(b) < dateOf(a) ? a : b));
      const where = devices.length > 1 ? `${device.title}: ` : '';
      const when = runName(device.runs[last[0]]);
      const often = lapses.length > 1 ? ` (the last of ${lapses.length} such runs)` : '';
      const text = element('div', '', `${where}${when}${often}: ${lapseText(device, name, last)}`);
      const item = element(
        'div',
        '',
        element('b', '', historyLink(name)),
        text,
        element('div', '', faultSpanText(device, name)),
      );
      return [{ date: dateOf(last), item }];
    }),
  );
  if (faults.length === 0) return [];
  const items = faults.sort((a, b) => b.date.localeCompare(a.date)).map((one) => one.item);
  const made = card('Wrong or failed in other runs', '', ...shortList('faults', items, 'cases'));
  made.classList.add('notice', 'long');
  return [made];
}

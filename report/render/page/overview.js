// The top of the page: what went wrong, then each device's headline figures and findings.

/** @param {Device} device */
function headlineFigures(device) {
  const copy = measured(device, 'copy/best')?.bytes_per_second;
  const share = copy && device.peak ? `, ${Math.round((100 * copy) / device.peak)}% of peak` : '';
  const figures = copy
    ? [[`${copy >= 1e12 ? Math.round(copy / 1e9) : figure(copy / 1e9)} GB/s`, `best copy${share}`]]
    : [];
  for (const [name, label] of [
    ['gather/pattern:random', 'random gather'],
    ['scatter/pattern:random', 'random scatter'],
    ['branch/two-way/run:1', 'divergent branch'],
  ]) {
    const slowdown = measured(device, name)?.slowdown;
    if (slowdown) figures.push([`${figure(slowdown)}×`, `cost of a ${label}`]);
  }
  const tiles = figures.map(([value, label]) =>
    element('div', '', element('b', '', value), element('span', '', label)),
  );
  return element('div', 'figures', ...tiles);
}

/**
 * @param {Device} device
 * @param {number} index
 * @param {Device[]} devices
 */
function deviceCard(device, index, devices) {
  const shownAtFirst = 7;
  const tuned = device.cases.filter((one) => isTuned(device, one.name));
  const findings = [
    ...device.findings,
    ...tuned.flatMap((one) => shapeAdvice(device, one.name, devices)),
  ];
  if (findings.length === 0)
    findings.push('These cases settle no question; the table has them all.');
  const made = card(
    device.title,
    `${device.driver} · ${formatDate(device.date)}`,
    headlineFigures(device),
    bullets(findings.slice(0, shownAtFirst)),
  );
  const rest = findings.slice(shownAtFirst);
  if (rest.length > 0) {
    made.append(
      element('details', '', element('summary', '', `${rest.length} more findings`), bullets(rest)),
    );
  }
  made.classList.add('device');
  made.style.borderTopColor = colourOf(index);
  return made;
}

/** @param {Device[]} devices */
function overview(devices) {
  const problems = devices.flatMap((device) => {
    const throttled = device.cases.filter((one) => one.throttled).map((one) => one.name);
    const heat = throttled.length > 0 ? [`Measured while throttled: ${throttled.join(', ')}`] : [];
    return [...device.problems, ...heat].map((line) => `${device.title}: ${line}`);
  });
  const cards = element('div', 'grid', ...devices.map(deviceCard));
  if (problems.length === 0) return [cards];
  return [
    element(
      'div',
      'card alarm',
      element('h3', '', 'Wrong, failed or incomplete'),
      bullets(problems),
    ),
    cards,
  ];
}

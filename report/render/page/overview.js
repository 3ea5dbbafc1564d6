// The top of the page: what went wrong, then each device's headline figures and findings.

/** @param {Device} device */
function headlineFigures(device) {
  const tiles = device.tiles.map(({ figure, label }) =>
    element('div', '', element('b', '', figure), element('span', '', label)),
  );
  return element('div', 'figures', ...tiles);
}

/**
 * @param {Device} device
 * @param {number} index
 */
function deviceCard(device, index) {
  const findings = [
    ...device.soaks.map(({ text, run }) => {
      const { driver } = device.runs[run];
      return `Without rest${driver === device.driver ? '' : `, under ${driver}`}: ${text}`;
    }),
    ...device.findings,
    ...device.maps.flatMap((map) => (map.tuned && map.current ? map.advice : [])),
  ];
  if (findings.length === 0)
    findings.push('These cases settle no question; the table has them all.');
  const made = card(
    device.title,
    `${device.driver} · ${formatDate(device.date)}`,
    headlineFigures(device),
    ...shortList(`findings ${device.title}`, findings, 'findings'),
  );
  if (device.open.length > 0) {
    const title = `Open questions (${device.open.length})`;
    made.append(fold(`questions ${device.title}`, title, bullets(device.open)));
  }
  made.classList.add('device', 'long');
  made.style.borderTopColor = colourOf(index);
  return made;
}

/** @param {Device[]} devices */
function overview(devices) {
  const problems = devices.flatMap((device) => {
    const throttled = device.cases.filter((one) => one.throttled).map((one) => one.name);
    const heat = throttled.length > 0 ? [`Measured while throttled: ${throttled.join(', ')}`] : [];
    const faults = device.problems.map(({ date, text }) => `${formatDate(date)}: ${text}`);
    const spans = [...new Set(device.problems.map((one) => one.name))].flatMap((name) => {
      const span = faultSpanText(device, name);
      return span ? [`${name}: ${span}`] : [];
    });
    return [...faults, ...spans, ...heat].map((line) => `${device.title}: ${line}`);
  });
  const rest = [
    ...changesCard(devices),
    ...otherFaultsCard(devices),
    element('div', 'grid findings', ...devices.map(deviceCard)),
  ];
  if (problems.length === 0) return rest;
  return [
    element(
      'div',
      'card alarm long',
      element('h3', '', 'Wrong, failed or incomplete'),
      bullets(problems),
    ),
    ...rest,
  ];
}

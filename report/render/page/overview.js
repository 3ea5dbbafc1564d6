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
  const shownAtFirst = 7;
  const findings = [
    ...device.findings,
    ...device.maps.flatMap((map) => (map.tuned ? map.advice : [])),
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
  if (device.open.length > 0) {
    const title = element('summary', '', `Open questions (${device.open.length})`);
    made.append(element('details', '', title, bullets(device.open)));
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

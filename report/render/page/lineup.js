// The table of devices, which the page opens with if it has several.

/** @param {Lineup['rows'][0]['cells'][0]} cell */
function lineupCell({ text, look, remarks, name, date }) {
  const made = element('td', '', element('span', look, text), element('small', '', remarks));
  if (name) made.title = `${name}, ${formatDate(date)}`;
  return made;
}

/**
 * @param {Lineup} lineup
 * @param {Device[]} devices
 */
function lineupTable({ columns, rows, untried }, devices) {
  if (columns.length < 2 || rows.length === 0) return [];
  const heads = columns.map(({ title, device, driver, date, alarm }, index) => {
    const about = [...(device === title ? [] : [device]), driver, formatDate(date)];
    const head = element(
      'th',
      '',
      title,
      ...about.map((text) => element('small', '', text)),
      element('small', 'fault', alarm),
    );
    if (devices.length === columns.length) head.style.borderTopColor = colourOf(index);
    return head;
  });
  const lines = rows.map(({ title, better, cells }) =>
    element(
      'tr',
      '',
      element('th', '', title, element('small', '', `${better} is better`)),
      ...cells.map(lineupCell),
    ),
  );
  const table = element(
    'table',
    'lineup',
    element('thead', '', element('tr', '', element('td', ''), ...heads)),
    element('tbody', '', ...lines),
  );
  table.style.setProperty('--columns', String(columns.length));
  const made = element('div', 'card', element('div', 'scroll', table));
  if (untried.length > 0) made.append(fold('untried', 'Measured on no device', bullets(untried)));
  return [made];
}

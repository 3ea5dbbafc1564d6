// Every result in one table, and every run's circumstances.

/** @typedef {(string|Figure|null|undefined)[]} TableRow */

const COLUMNS = [
  'case',
  'device',
  'date',
  'time',
  'noise',
  'GB/s',
  'slowdown',
  'array',
  'shape',
  'remarks',
];
const NUMBER_COLUMNS = new Set(COLUMNS.slice(3, 8));

/**
 * @param {Device} device
 * @returns {TableRow[]}
 */
function latestRows(device) {
  return device.cases.map((one) => [
    one.name,
    device.title,
    formatDate(device.runs[one.run].date),
    one.time,
    one.noise,
    one.rate,
    one.slowdown,
    one.size,
    one.shape,
    one.remarks,
  ]);
}

/**
 * @param {Device} device
 * @returns {TableRow[]}
 */
function historyRows(device) {
  const dates = device.runs.map((run) => formatDate(run.date));
  /** @type {(text: string) => ?Figure} */
  const figure = (text) => (text ? [Number.parseFloat(text), text] : null);
  return device.series.flatMap(({ name, points }) =>
    points.map(
      ([run, time, timeText, noise, rate, shape, throttled]) =>
        /** @type {TableRow} */ ([
          name,
          device.title,
          dates[run],
          [time, timeText],
          figure(noise),
          figure(rate),
          null,
          null,
          shape,
          throttled ? 'throttled' : '',
        ]),
    ),
  );
}

/**
 * Sorts by one column, with its blanks last either way.
 * @param {TableRow[]} rows
 * @param {number} column
 * @param {number} direction
 */
function sortRows(rows, column, direction) {
  const collator = new Intl.Collator('en', { numeric: true });
  rows.sort(({ [column]: a }, { [column]: b }) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return (
      direction * (typeof a === 'string' ? collator.compare(a, String(b)) : a[0] - Number(b[0]))
    );
  });
}

/** @param {TableRow} row */
function tableRow(row) {
  return element(
    'tr',
    '',
    ...COLUMNS.map((title, column) => {
      const value = row[column] ?? '';
      const text = typeof value === 'string' ? value : value[1];
      return element(
        'td',
        NUMBER_COLUMNS.has(title) ? 'number' : title === 'remarks' ? title : '',
        text,
      );
    }),
  );
}

/** @param {Device[]} devices */
function resultsTable(devices) {
  const pageRows = 40;
  let limit = pageRows;
  let order = { column: -1, direction: 1 };
  const body = element('tbody', '');
  const count = element('span', '');
  const more = element('button', '', 'Show more');
  const filter = element('input', '');
  filter.type = 'search';
  filter.placeholder = 'Filter by words';
  filter.setAttribute('aria-label', 'Filter');

  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const rows = devices
      .flatMap(scope.selectedIndex === 0 ? latestRows : historyRows)
      .filter((row) => {
        const text = row
          .filter((value) => typeof value === 'string')
          .join(' ')
          .toLowerCase();
        return words.every((word) => text.includes(word));
      });
    if (order.column >= 0) sortRows(rows, order.column, order.direction);
    body.replaceChildren(...rows.slice(0, limit).map(tableRow));
    count.textContent = `${Math.min(limit, rows.length)} of ${rows.length} rows`;
    more.hidden = rows.length <= limit;
  };
  const scope = chooser('Runs', ['Latest results', 'Every run'], show);
  const headings = COLUMNS.map((title, column) => {
    const heading = element(
      'th',
      NUMBER_COLUMNS.has(title) ? 'number' : '',
      element('button', '', title),
    );
    heading.addEventListener('click', () => {
      order = { column, direction: order.column === column ? -order.direction : 1 };
      for (const other of headings) other.removeAttribute('aria-sort');
      heading.setAttribute('aria-sort', order.direction > 0 ? 'ascending' : 'descending');
      show();
    });
    return heading;
  });
  filter.addEventListener('input', show);
  more.addEventListener('click', () => {
    limit *= 4;
    show();
  });
  show();
  const table = element('table', '', element('thead', '', element('tr', '', ...headings)), body);
  return [
    element(
      'div',
      'card',
      element('div', 'controls', filter, scope, count, more),
      element('div', 'scroll', table),
    ),
  ];
}

/** @param {Device} device */
function runsCard(device) {
  const runs = [...device.runs].sort((a, b) => b.date.localeCompare(a.date));
  const facts = element('div', '');
  const show = () => {
    const run = runs[choice.selectedIndex];
    facts.replaceChildren(
      bullets([
        `Device: ${run.device}`,
        `Driver: ${run.driver}`,
        `Board: ${run.board.join('; ')}`,
        `Quirks: ${run.quirks.join(', ') || 'none'}`,
        `Written to ${run.file} by malibench ${run.version}`,
        ...run.warnings,
        ...run.problems,
      ]),
    );
  };
  const choice = chooser(
    'Run',
    runs.map((run) => `${formatDate(run.date)}${run.problems.length > 0 ? ' (has problems)' : ''}`),
    show,
  );
  show();
  return card(device.title, runs.length === 1 ? 'One run.' : `${runs.length} runs.`, choice, facts);
}

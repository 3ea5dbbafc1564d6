// Every result in one table, whose rows open to their details.

/**
 * @typedef {object} TableRow
 * @property {Device} device
 * @property {Run} run
 * @property {Record<string, string|Figure|null|undefined>} cells By the titles of the columns.
 * @property {string} [baseline]
 * @property {[string, string][]} [details]
 */

/** @typedef {{columns: string[], sources: string[]}} Layout `sources` stand beneath each name. */

const RATE_COLUMNS = ['GB/s', 'Gop/s', 'ns/load'];
const NUMBER_COLUMNS = ['time', 'noise', ...RATE_COLUMNS, 'slowdown', 'array'];
const RUN_COLUMNS = ['date', 'commit'];
const COLUMNS = ['case', 'device', ...RUN_COLUMNS, ...NUMBER_COLUMNS, 'shape', 'remarks'];

/**
 * @param {Device} device
 * @param {number} number
 * @param {TableRow['cells']} cells
 * @returns {TableRow}
 */
function rowOf(device, number, cells) {
  const run = device.runs[number];
  Object.assign(cells, { device: device.title, date: formatDate(run.date), commit: run.commit });
  return { device, run, cells };
}

/** @param {Device} device */
function latestRows(device) {
  return device.cases.map((one) => ({
    ...rowOf(device, one.run, {
      case: one.name,
      time: one.time,
      noise: one.noise,
      'GB/s': one.rate,
      'Gop/s': one.operations,
      'ns/load': one.latency,
      slowdown: one.slowdown,
      array: one.size,
      shape: one.shape,
      remarks: one.remarks,
    }),
    baseline: one.baseline,
    details: one.details,
  }));
}

/** @param {Device} device */
function historyRows(device) {
  /** @type {(text: string) => ?Figure} */
  const figure = (text) => (text ? [Number.parseFloat(text), text] : null);
  return device.series.flatMap(({ name, points, lapses, conditions }) =>
    [
      ...points.map(([run, time, timeText, noise, rate, shape, throttled, kind]) =>
        rowOf(device, run, {
          case: name,
          time: [time, timeText],
          noise: figure(noise),
          'GB/s': figure(rate),
          shape,
          remarks: [throttled ? 'throttled' : '', kind > 0 ? conditions[kind] : '']
            .filter(Boolean)
            .join('; '),
        }),
      ),
      ...lapses.map((lapse) =>
        rowOf(device, lapse[0], { case: name, remarks: lapseText(device, name, lapse) }),
      ),
    ].sort((a, b) => Number(b.run.date > a.run.date) - Number(b.run.date < a.run.date)),
  );
}

/**
 * Sorts by one column, with its blanks last either way.
 * @param {TableRow[]} rows
 * @param {string} column
 * @param {number} direction
 */
function sortRows(rows, column, direction) {
  const collator = new Intl.Collator('en', { numeric: true });
  rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => {
    if (!a || !b) return Number(!a) - Number(!b);
    return (
      direction * (typeof a === 'string' ? collator.compare(a, String(b)) : a[0] - Number(b[0]))
    );
  });
}

/**
 * @param {TableRow} row
 * @param {string} column
 */
function cellText({ cells }, column) {
  const value = cells[column] ?? '';
  return typeof value === 'string' ? value : value[1];
}

/**
 * A phone has room only for the name, the time and a rate.
 * @param {string} column
 */
function columnClass(column) {
  const kind = NUMBER_COLUMNS.includes(column) ? 'number' : column;
  return column === 'case' || column === 'time' ? kind : `${kind} wide`;
}

/**
 * @param {TableRow} row
 * @param {number} span
 */
function detailsRow(row, span) {
  const { device, run, baseline, details = [] } = row;
  const name = cellText(row, 'case');
  /** @type {[string, Node|string][]} */
  const facts = COLUMNS.slice(1)
    .filter((column) => row.cells[column])
    .map((column) => [
      column,
      cellText(row, column) + (column === 'slowdown' ? ` against ${baseline}` : ''),
    ]);
  facts.push(...details, ['driver', run.driver], ['file', run.file]);
  if (device.series.some((one) => one.name === name && hasHistory(device, one)))
    facts.push(['history', historyLink(name)]);
  if (device.maps.some((map) => map.name === name))
    facts.push(['shapes', linkTo(name, { shapes: name, at: 'shapes' })]);
  const cell = element('td', '', factList(facts));
  cell.colSpan = span;
  return element('tr', 'details', cell);
}

/**
 * @param {TableRow} row
 * @param {Layout} layout
 */
function tableRow(row, { columns, sources }) {
  const name = cellText(row, 'case');
  const opener = element('button', '', ...breakable(name));
  const cells = columns.map((column) => {
    const cell = element(
      'td',
      columnClass(column),
      column === 'case' ? opener : cellText(row, column),
    );
    if (column === 'slowdown' && row.cells.slowdown)
      cell.append(element('small', '', 'vs ', ...breakable(row.baseline ?? '')));
    return cell;
  });
  // Beneath the name, a phone also gets those that a wider screen has columns for.
  const beneath = (/** @type {string} */ className, /** @type {string[]} */ titles) =>
    element(
      'small',
      className,
      titles
        .map((one) => cellText(row, one))
        .filter(Boolean)
        .join(' · '),
    );
  cells[0].append(
    beneath('', sources),
    beneath(
      'narrow',
      columns.filter((one) => RUN_COLUMNS.includes(one)),
    ),
  );
  const rates = RATE_COLUMNS.filter((unit) => row.cells[unit]).map((unit) =>
    element('div', '', `${cellText(row, unit)} ${unit}`),
  );
  const status = row.cells.time ? '' : cellText(row, 'remarks').split(':')[0];
  const made = element('tr', 'result', ...cells, element('td', 'number narrow', ...rates, status));
  const key = `${name} ${row.device.title} ${row.run.date}`;
  let details = isOpen(key) ? detailsRow(row, columns.length + 1) : null;
  opener.setAttribute('aria-expanded', String(details !== null));
  made.addEventListener('click', () => {
    details?.remove();
    details = details ? null : detailsRow(row, columns.length + 1);
    if (details) made.after(details);
    opener.setAttribute('aria-expanded', String(details !== null));
    rememberOpen(key, details !== null, made);
  });
  return details ? [made, details] : [made];
}

/**
 * The columns that some row fills. Where a row comes from is said only if that differs among them.
 * @param {TableRow[]} rows
 * @param {boolean} every Whether they are of every run.
 * @returns {Layout}
 */
function layoutOf(rows, every) {
  const runs = new Set(rows.map((row) => row.run));
  const devices = new Set(rows.map((row) => row.device));
  const columns = COLUMNS.filter(
    (column) =>
      column !== 'device' &&
      (every || !RUN_COLUMNS.includes(column)) &&
      (column === 'case' || rows.some((row) => row.cells[column])),
  );
  const dated = !every && runs.size > devices.size;
  return {
    columns,
    sources: [...(devices.size > 1 ? ['device'] : []), ...(dated ? ['date'] : [])],
  };
}

/**
 * @param {string} column
 * @param {() => void} show
 */
function columnHeading(column, show) {
  const heading = element('th', columnClass(column), element('button', '', column));
  const ascending = view.get('sort') === column && !view.has('down');
  if (view.get('sort') === column)
    heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
  heading.addEventListener('click', () => {
    remember({ sort: column, down: ascending ? '1' : '', at: placeOf(heading) });
    const table = heading.closest('table');
    show();
    /** @type {?HTMLElement|undefined} */ (table?.querySelector('[aria-sort] button'))?.focus();
  });
  return heading;
}

/** @param {Device[]} devices */
function resultsTable(devices) {
  const pageRows = 40;
  const table = element('table', 'results');
  const count = element('span', '');
  const more = element('button', '', 'Show more');
  const filter = element('input', '');
  filter.type = 'search';
  filter.placeholder = 'Filter by words';
  filter.value = view.get('filter') ?? '';
  filter.setAttribute('aria-label', 'Filter');
  const limit = () => Math.max(pageRows, Number(view.get('rows')) || 0);
  /** @type {Map<string, {all: TableRow[], layout: Layout}>} */
  const scopes = new Map();

  const show = () => {
    const every = scope.value === 'every';
    let known = scopes.get(scope.value);
    if (!known) {
      const all = devices.flatMap(every ? historyRows : latestRows);
      known = { all, layout: layoutOf(all, every) };
      scopes.set(scope.value, known);
    }
    const { all, layout } = known;
    const { columns } = layout;
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const rows = all.filter((row) => {
      if (words.length === 0) return true;
      const text = Object.values(row.cells)
        .filter((value) => typeof value === 'string')
        .join(' ')
        .toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const order = view.get('sort') ?? '';
    if (columns.includes(order)) sortRows(rows, order, view.has('down') ? -1 : 1);
    const shown = onPaper() && !every ? rows : rows.slice(0, limit());
    const headings = columns.map((column) => columnHeading(column, show));
    table.replaceChildren(
      element('thead', '', element('tr', '', ...headings, element('th', 'number narrow', 'rate'))),
      element('tbody', '', ...shown.flatMap((row) => tableRow(row, layout))),
    );
    const filtered = onPaper() && words.length > 0 ? ` with "${filter.value}"` : '';
    count.textContent = `${shown.length} of ${counted(rows.length, 'row')}${filtered}`;
    more.hidden = shown.length === rows.length;
  };
  const scope = chooser(
    'of',
    'Runs',
    [
      ['latest', 'Latest results'],
      ['every', 'Every run'],
    ],
    show,
  );
  filter.addEventListener('input', () => {
    remember({ filter: filter.value, at: placeOf(filter) });
    show();
  });
  more.addEventListener('click', () => {
    remember({ rows: String(4 * limit()), at: placeOf(more) });
    show();
  });
  show();
  return [
    element(
      'div',
      'card long',
      element('div', 'controls', filter, scope, count, more),
      element('div', 'scroll', table),
    ),
  ];
}

// Every result in one table, whose rows open to their details.

/**
 * @typedef {object} TableRow
 * @property {Device} device
 * @property {number} number Of its run.
 * @property {Record<string, string|Figure|null|undefined>} cells By the titles of the columns.
 * @property {string} [against] What its slowdown is against, and in which run if that is another.
 * @property {[string, string][]} [details]
 */

/** @typedef {{columns: string[], sources: string[]}} Layout `sources` stand beneath each name. */

const NARROW = '(width < 900px)';
const RATE_COLUMNS = ['GB/s', 'Gop/s', 'ns/load'];
const NUMBER_COLUMNS = ['time', 'noise', ...RATE_COLUMNS, 'slowdown', 'array'];
const RUN_COLUMNS = ['run', 'date', 'commit'];
const COLUMNS = ['case', 'device', ...RUN_COLUMNS, ...NUMBER_COLUMNS, 'shape', 'remarks'];

/**
 * @param {Device} device
 * @param {number} number
 * @param {TableRow['cells']} cells
 * @returns {TableRow}
 */
function rowOf(device, number, cells) {
  const { date, commit } = device.runs[number];
  const run = `run\u00a0${number + 1}`;
  Object.assign(cells, { device: device.title, run, date: formatDate(date), commit });
  return { device, number, cells };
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
    against: `${one.baseline}${one.slowdownRun === one.run ? '' : `, in run ${Number(one.slowdownRun) + 1}`}`,
    details: one.details,
  }));
}

/** @param {Device} device */
function historyRows(device) {
  /** @type {(text: string) => ?Figure} */
  const figure = (text) => (text ? [Number.parseFloat(text), text] : null);
  return device.series.flatMap(({ name, trends, lapses }) =>
    [
      ...trends.flatMap(({ points, conditions }, place) =>
        points.map(([run, time, timeText, noise, rate, shape, throttled]) =>
          rowOf(device, run, {
            case: name,
            time: [time, timeText],
            noise: figure(noise),
            'GB/s': figure(rate),
            shape,
            remarks: [throttled ? 'throttled' : '', place > 0 ? conditions : '']
              .filter(Boolean)
              .join('; '),
          }),
        ),
      ),
      ...lapses.map(([run, status]) => {
        const line = device.runs[run].problems.find((one) => one.startsWith(`${name}: ${status}`));
        return rowOf(device, run, { case: name, remarks: line?.slice(name.length + 2) ?? status });
      }),
    ].sort((a, b) => b.number - a.number),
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
  const { device, number, against, details = [] } = row;
  const run = device.runs[number];
  const name = cellText(row, 'case');
  /** @type {[string, Node|string][]} */
  const facts = COLUMNS.slice(1)
    .filter((column) => row.cells[column])
    .map((column) => [
      column,
      cellText(row, column) + (column === 'slowdown' ? ` against ${against}` : ''),
    ]);
  facts.push(...details, ['driver', run.driver], ['file', `${run.file}, by ${run.command}`]);
  if (device.runs.length > 1 && device.series.some((one) => one.name === name && hasHistory(one)))
    facts.push(['history', historyLink(name)]);
  if (device.maps.some((map) => map.name === name))
    facts.push(['shapes', linkTo(name, { shapes: name, at: 'shapes' })]);
  const cell = element('td', '', factList(facts));
  cell.colSpan = span;
  return element('tr', 'details', cell);
}

/** @param {TableRow} row */
function rowKey(row) {
  return `${cellText(row, 'case')} ${row.device.title} ${row.device.runs[row.number].date}`;
}

/** @param {TableRow} row */
function rowId(row) {
  return idOf(`row ${rowKey(row)}`);
}

/**
 * What the filter searches: what the row's columns show at the present width.
 * @param {TableRow} row
 * @param {Layout} layout
 */
function shownText(row, { columns, sources }) {
  const narrow = !onPaper() && matchMedia(NARROW).matches;
  const shown = columns.filter((one) => !narrow || ['case', 'time', ...RUN_COLUMNS].includes(one));
  const words = [...shown, ...sources].map((column) => cellText(row, column));
  return [...words, statusOf(row)].join(' ').toLowerCase();
}

/** @param {TableRow} row */
function statusOf(row) {
  return row.cells.time ? '' : cellText(row, 'remarks').split(':')[0];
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
      cell.append(element('small', '', 'vs ', ...breakable(row.against ?? '')));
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
  const made = element(
    'tr',
    'result',
    ...cells,
    element('td', 'number narrow', ...rates, statusOf(row)),
  );
  const key = rowKey(row);
  made.id = rowId(row);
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
  const runs = new Set(rows.map((row) => row.device.runs[row.number]));
  const devices = new Set(rows.map((row) => row.device));
  const columns = COLUMNS.filter(
    (column) =>
      column !== 'device' &&
      (every || !RUN_COLUMNS.includes(column)) &&
      (column === 'case' || rows.some((row) => row.cells[column])),
  );
  const mixed = !every && runs.size > devices.size;
  return {
    columns,
    sources: [...(devices.size > 1 ? ['device'] : []), ...(mixed ? ['run', 'date'] : [])],
  };
}

/**
 * @param {string} column
 * @param {() => void} show
 */
function columnHeading(column, show) {
  // A browser repeats a table's heading on each sheet, but leaves a button there blank.
  const label = onPaper() ? column : element('button', '', column);
  const heading = element('th', columnClass(column), label);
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
  const mostAdded = 500;
  const table = element('table', 'results');
  const count = element('span', '');
  const more = element('button', '');
  const foot = element('div', 'controls foot', more);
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
      const text = shownText(row, layout);
      return words.every((word) => text.includes(word));
    });
    const order = view.get('sort') ?? '';
    if (columns.includes(order)) sortRows(rows, order, view.has('down') ? -1 : 1);
    // An address that names a row opens the table as far as that.
    const place = view.get('at') ?? '';
    const wanted = place.startsWith('row-') ? rows.findIndex((row) => rowId(row) === place) + 1 : 0;
    const shown = onPaper() && !every ? rows : rows.slice(0, Math.max(limit(), wanted));
    const headings = columns.map((column) => columnHeading(column, show));
    table.replaceChildren(
      element('thead', '', element('tr', '', ...headings, element('th', 'number narrow', 'rate'))),
      element('tbody', '', ...shown.flatMap((row) => tableRow(row, layout))),
    );
    const filtered = onPaper() && words.length > 0 ? ` with "${filter.value}"` : '';
    count.textContent = `${shown.length} of ${counted(rows.length, 'row')}${filtered}`;
    const left = rows.length - shown.length;
    more.textContent =
      left > mostAdded
        ? `Show ${mostAdded} more of ${rows.length} rows`
        : `Show the other ${counted(left, 'row')}`;
    foot.hidden = left === 0;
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
    const shown = table.querySelectorAll('.result');
    remember({ rows: String(shown.length + mostAdded), at: shown[shown.length - 1].id });
    show();
  });
  show();
  return [
    element(
      'div',
      'card long',
      element('div', 'controls', filter, scope, count),
      element('div', 'scroll', table),
      foot,
    ),
  ];
}

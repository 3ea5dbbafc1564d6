// The devices side by side, a chart for each question.

/** @typedef {{title: string, of: (one: Case) => ?number|undefined}} Quantity */

/** @type {Record<string, Quantity>} */
const QUANTITY = {
  rate: { title: 'useful GB/s', of: (one) => one.bytes_per_second && one.bytes_per_second / 1e9 },
  time: { title: 'time, µs', of: (one) => one.real_time / 1e3 },
  stream: { title: '× the time of stream output', of: (one) => one.slowdown },
  uniform: { title: '× the time of uniform code', of: (one) => one.slowdown },
};

/**
 * A chart of the cases that match. The pattern's group is the label; with `along`, labels are steps
 * on an axis of that title, and are joined by a line.
 * @typedef {{title: string, caption: string, cases: RegExp, quantity: Quantity, along?: string}} Question
 */

/** @type {Question[]} */
const HEADLINE_QUESTIONS = [
  {
    title: 'Copy by vector width',
    caption: 'Each width at its best group size. Higher is better.',
    cases: /^copy\/width:(\d+)$/,
    quantity: QUANTITY.rate,
    along: '32-bit elements in a vector',
  },
  {
    title: 'Branch divergence',
    caption: 'The cost falls where a run fills a lock-step group.',
    cases: /^branch\/two-way\/run:(\d+)$/,
    quantity: QUANTITY.uniform,
    along: 'neighbours that take the same side',
  },
  ...['Gather', 'Scatter'].map((family) => ({
    title: `${family} against stream output`,
    caption: 'By index pattern. Shorter is better.',
    cases: new RegExp(`^${family.toLowerCase()}/pattern:(.+)$`),
    quantity: QUANTITY.stream,
  })),
  ...['copy', 'gather', 'scatter'].map((family) => ({
    title: `Bandwidth against size: ${family}`,
    caption: 'Launches limit small arrays, and memory large ones.',
    cases: new RegExp(`^${family}/sweep/size:(.+)$`),
    quantity: QUANTITY.rate,
    along: 'size of one array',
  })),
];

/** @type {Question[]} */
const OTHER_QUESTIONS = [
  .../** @type {[string, RegExp][]} */ ([
    ['Stencils', /^stencil\/(.+)/],
    ['Remedies for a slow scatter', /^scatter\/((?:remedy|atomic).+)/],
    ['One input, several outputs', /^fanout\/(.+)/],
    ['Parts of an array', /^domain\/(.+)/],
    ['Images and buffers', /^image\/(.+)/],
    ['Transfers', /^transfer\/(.+)/],
    ['Element sizes', /^(\w+\/element\/.+)/],
    ['Spatter patterns', /^spatter\/(.+)/],
  ]).map(([title, cases]) => ({
    title,
    caption: 'Longer is better.',
    cases,
    quantity: QUANTITY.rate,
  })),
  {
    title: 'Switches and loops',
    caption: 'Shorter is better.',
    cases: /^branch\/((?!two-way).+)/,
    quantity: QUANTITY.uniform,
  },
  {
    title: 'Launches',
    caption: 'Shorter is better.',
    cases: /^launch\/(.+)/,
    quantity: QUANTITY.time,
  },
];

/**
 * @param {Device[]} devices
 * @param {Question} question
 * @returns {HTMLElement[]} Its card, or nothing if no device has an answer.
 */
function answer(devices, { title, caption, cases, quantity, along }) {
  /** @type {(device: Device, name: string) => ?number} */
  const valueFor = (device, name) => {
    const one = measured(device, name);
    return (one && quantity.of(one)) || null;
  };
  /** @param {string} name */
  const labelOf = (name) => cases.exec(name)?.[1] ?? name;
  /** @param {string} name */
  const position = (name) => {
    const label = labelOf(name);
    return Number.parseInt(label, 10) * 1024 ** ['KiB', 'MiB', 'GiB'].indexOf(label.slice(-3));
  };
  const names = namesMatching(devices, cases).filter((name) =>
    devices.some((device) => valueFor(device, name)),
  );
  if (names.length === 0) return [];
  if (along) names.sort((a, b) => position(a) - position(b));

  const datasets = devices
    .map((device, index) => ({
      label: device.title,
      data: names.map((name) => valueFor(device, name)),
      borderColor: colourOf(index),
      backgroundColor: colourOf(index),
      pointStyle: ['circle', 'rectRot', 'triangle', 'rect'][index % 4],
      pointRadius: 4,
      spanGaps: true,
      maxBarThickness: 18,
    }))
    .filter((dataset) => dataset.data.some(Boolean));
  const values = valueAxis(
    quantity.title,
    datasets.flatMap((dataset) => dataset.data),
  );
  const options = along
    ? { scales: { x: { title: { display: true, text: along } }, y: values } }
    : {
        indexAxis: 'y',
        scales: { x: values, y: { grid: { display: false }, ticks: { autoSkip: false } } },
      };
  const drawn = plot(
    { type: along ? 'line' : 'bar', data: { labels: names.map(labelOf), datasets }, options },
    title,
  );
  if (!along) drawn.style.height = `${100 + names.length * (12 + 9 * datasets.length)}px`;
  return [card(title, caption, drawn)];
}

/**
 * @param {Device[]} devices
 * @param {Question[]} questions
 */
function answers(devices, questions) {
  const cards = questions.flatMap((question) => answer(devices, question));
  return cards.length > 0 ? [element('div', 'grid', ...cards)] : [];
}

// Each device's portrait: its card, its curves and its roofline.

/** @param {number} bytes */
function formatBytes(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${bytes / 1024 ** power} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/**
 * A logarithmic axis with its ticks at powers of two.
 * @param {Plot} shown
 */
function doublingAxis({ along, inBytes, lines }) {
  const steps = lines.flatMap((line) => line.points.map((point) => Math.log2(point.x)));
  const [first, last] = [Math.floor(Math.min(...steps)), Math.ceil(Math.max(...steps))];
  const stride = Math.max(1, Math.ceil((last - first) / 7));
  return {
    type: 'logarithmic',
    min: 2 ** first,
    max: 2 ** last,
    title: { display: true, text: `${along}, log scale` },
    ticks: {
      callback: (/** @type {number} */ value) =>
        inBytes ? formatBytes(value) : value >= 1 ? String(value) : `1/${1 / value}`,
      maxRotation: 0,
    },
    /** @param {{ticks: {value: number}[]}} axis */
    afterBuildTicks(axis) {
      axis.ticks = [];
      for (let step = first; step <= last; step += stride) axis.ticks.push({ value: 2 ** step });
    },
  };
}

/**
 * @param {Plot['lines'][0]} line
 * @param {number} index
 */
function plotDataset({ label, style, points }, index) {
  const colour = style === 'spot' ? themeColour('--ink') : colourOf(index);
  const plain = { borderColor: colour, backgroundColor: colour, borderWidth: 2, clip: 8 };
  const look = {
    curve: lineLook(index),
    limit: { ...plain, pointRadius: 0, pointHitRadius: 20 },
    spot: {
      ...plain,
      pointRadius: 6,
      pointStyle: ['rectRot', 'triangle', 'rect', 'crossRot', 'circle', 'star'][index % 6],
    },
  };
  return { label, data: points, showLine: style !== 'spot', ...look[style] };
}

/**
 * @param {Device} device
 * @param {Plot} shown
 */
function curveCard(device, shown) {
  const { title, caption, unit, lines, marks, notes, run } = shown;
  const name = `${title}: ${device.title}`;
  const tagged = device.runs.length > 1;
  const words = bullets(notes.map((note) => sourcedText(device, note, tagged)));
  if (lines.length === 0) return card(name, '', words);
  const values = lines.flatMap((line) => line.points.map((point) => point.y));
  // A roof is made of straight lines only if both axes are logarithmic.
  const mostLinear = lines[0].style === 'limit' ? 0 : 4;
  const label = (/** @type {any} */ item) => `${item.dataset.label}, ${item.raw.text}`;
  const options = {
    layout: { padding: { top: marks.length > 0 ? 32 : 0 } },
    scales: {
      x: doublingAxis(shown),
      y: { ...valueAxis(unit, values, mostLinear), suggestedMax: 1.15 * Math.max(...values) },
    },
    plugins: {
      legend: { display: lines[0].label !== 'measured' },
      tooltip: { callbacks: { label } },
    },
  };
  const data = { datasets: lines.map(plotDataset) };
  const settings = { type: 'scatter', data, options, plugins: [markPainter(marks)] };
  const made = card(name, `${caption} `, plot(settings, title), words);
  if (notes.length > 0) made.classList.add('worded');
  if (tagged) made.children[1].append(runTag(device, run));
  return linked(made, `${name} ${run}`);
}

/**
 * @param {Device} device
 * @param {number} index
 */
function portraitCards(device, index) {
  const { run, facts, answers, plots } = device.portrait;
  const cards = plots.map((shown) => curveCard(device, shown));
  if (run === undefined) return cards;
  const lines = bullets(answers.map((answer) => sourcedText(device, answer, false)));
  const words = card(device.title, runTitle(device, run), factList(facts), lines);
  words.classList.add('device');
  words.style.borderTopColor = colourOf(index);
  return [words, ...cards];
}

/** @param {Device[]} devices */
function portraits(devices) {
  return devices
    .map(portraitCards)
    .filter((cards) => cards.length > 0)
    .map((cards) => element('div', 'grid portrait', ...cards));
}

// The devices side by side, a chart for each that the runs declare.

/**
 * Breaks a bar's label into lines, since Chart.js would cut one that is too long.
 * @param {string} label
 */
function labelLines(label) {
  const room = onPaper() || innerWidth < 520 ? 125 : 180;
  const ruler = element('canvas', '').getContext('2d');
  if (!ruler) return [label];
  ruler.font = `${Chart.defaults.font.size}px ${Chart.defaults.font.family}`;
  const fits = (/** @type {string} */ text) => ruler.measureText(text).width <= room;
  const lines = [''];
  for (const part of label.split(/(?<=[/ ,])/)) {
    for (const piece of fits(part)
      ? [part]
      : part.split(/(?<=:)/).flatMap((one) => (fits(one) ? one : [...one]))) {
      if (fits(lines[lines.length - 1] + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return lines;
}

/**
 * @param {Device[]} devices
 * @param {ChartData} chart
 */
function chartCard(devices, { title, caption, unit, along, labels, values: byDevice }) {
  const datasets = devices
    .map((device, index) => ({
      label: device.title,
      data: byDevice[index],
      borderColor: colourOf(index),
      backgroundColor: colourOf(index),
      pointStyle: ['circle', 'rectRot', 'triangle', 'rect'][index % 4],
      pointRadius: 4,
      spanGaps: true,
      maxBarThickness: 18,
    }))
    .filter((dataset) => dataset.data.some(Boolean));
  const values = valueAxis(
    unit,
    datasets.flatMap((dataset) => dataset.data),
  );
  const options = along
    ? { scales: { x: { title: { display: true, text: along } }, y: values } }
    : {
        indexAxis: 'y',
        scales: { x: values, y: { grid: { display: false }, ticks: { autoSkip: false } } },
      };
  const broken = labels.map((label) => (along ? [label] : labelLines(label)));
  const data = { labels: along ? labels : broken, datasets };
  const drawn = plot({ type: along ? 'line' : 'bar', data, options }, title);
  const text = 1.25 * Chart.defaults.font.size * Math.max(...broken.map((lines) => lines.length));
  const bar = Math.max(8 + text, 12 + 9 * datasets.length);
  if (!along) drawn.style.height = `${100 + labels.length * bar}px`;
  return linked(card(title, caption, drawn), `chart ${title}`);
}

/**
 * @param {Device[]} devices
 * @param {ChartData[]} charts
 */
function chartGrid(devices, charts) {
  const cards = charts.map((chart) => chartCard(devices, chart));
  return cards.length > 0 ? [element('div', 'grid', ...cards)] : [];
}

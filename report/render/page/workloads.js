// The devices side by side, a chart for each that the runs declare.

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
  const drawn = plot({ type: along ? 'line' : 'bar', data: { labels, datasets }, options }, title);
  if (!along) drawn.style.height = `${100 + labels.length * (12 + 9 * datasets.length)}px`;
  return card(title, caption, drawn);
}

/**
 * @param {Device[]} devices
 * @param {ChartData[]} charts
 */
function chartGrid(devices, charts) {
  const cards = charts.map((chart) => chartCard(devices, chart));
  return cards.length > 0 ? [element('div', 'grid', ...cards)] : [];
}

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
 * Writes each bar's figure at its end, with whatever must be said of it.
 * @param {(line: number, at: number) => string} textOf
 */
function barLabels(textOf) {
  return {
    /** @param {any} chart */
    afterDatasetsDraw(chart) {
      const { ctx } = chart;
      ctx.save();
      const size = Chart.defaults.font.size - 1;
      ctx.font = `${size}px ${Chart.defaults.font.family}`;
      ctx.textBaseline = 'middle';
      for (const { index, data } of chart.getSortedVisibleDatasetMetas()) {
        for (const [at, bar] of data.entries()) {
          const text = textOf(index, at);
          // With no room beside its bar, it lies over it on a patch of the card's colour.
          const room = chart.width - chart.chartArea.left - 4;
          const width = Math.min(room, ctx.measureText(text).width);
          const left = Math.min(bar.x + 4, chart.width - width - 2);
          ctx.fillStyle = themeColour('--card');
          if (text) ctx.fillRect(left - 2, bar.y - size / 2, width + 4, size);
          ctx.fillStyle = themeColour('--ink');
          ctx.fillText(text, left, bar.y, room);
        }
      }
      ctx.restore();
    },
  };
}

/**
 * Bars start at 0 unless that would flatten all of one device's.
 * @param {ChartData} chart
 * @param {ChartData[]} peers The charts that share its scale, and itself.
 */
function sharedAxis({ unit, along, points }, peers) {
  const byDevice = points.map((_, index) =>
    peers.flatMap((peer) => peer.points[index].flatMap((point) => (point ? [point.value] : []))),
  );
  const values = byDevice.flat();
  const tops = byDevice.filter((own) => own.length > 0).map((own) => Math.max(...own));
  const level = !along && Math.max(...tops) < 12 * Math.min(...tops);
  const axis = valueAxis(unit, values, level ? Number.POSITIVE_INFINITY : 12);
  return { ...axis, suggestedMax: 1.03 * Math.max(...values) };
}

/**
 * @param {Device[]} devices
 * @param {ChartData} chart
 * @param {ChartData[]} peers
 */
function chartCard(devices, chart, peers) {
  const { title, caption, along, labels } = chart;
  const lines = devices
    .map((device, index) => {
      const points = chart.points[index];
      return { device, index, points, runs: runsOf(points.filter((point) => point !== null)) };
    })
    .filter(({ runs }) => runs.length > 0);
  const datasets = lines.map(({ device, index, points, runs }) => ({
    // The runs come first, since a long name may be cut.
    label:
      device.runs.length > 1
        ? `Run${runs.length > 1 ? 's' : ''} ${runs.map((run) => run + 1).join(', ')} of ${device.title}`
        : device.title,
    data: points.map((point) => point?.value ?? null),
    ...(along
      ? { ...lineLook(index), spanGaps: true }
      : { backgroundColor: colourOf(index), maxBarThickness: 18, barPercentage: 0.95 }),
  }));
  /** @type {(line: number, at: number) => string} */
  const textOf = (line, at) => {
    const { points, runs } = lines[line];
    const point = points[at];
    const run = point && runs.length > 1 ? `run ${point.run + 1}` : '';
    return [point?.text, point?.remarks, run].filter(Boolean).join(', ');
  };
  const callbacks = {
    title: (/** @type {any[]} */ [item]) => lines[item.datasetIndex].points[item.dataIndex]?.name,
    label: (/** @type {any} */ { datasetIndex, dataIndex }) =>
      `${lines[datasetIndex].device.title}: ${textOf(datasetIndex, dataIndex)}`,
  };
  const values = sharedAxis(chart, peers);
  const broken = labels.map((label) => (along ? [label] : labelLines(label)));
  // Charts that share a scale also start it at one place, so that equal bars are equally long.
  const afterFit = (/** @type {{width: number}} */ axis) => {
    if (peers.length > 1) axis.width = Math.max(axis.width, onPaper() ? 70 : 90);
  };
  const layout = along
    ? { scales: { x: { title: { display: true, text: along } }, y: values } }
    : {
        indexAxis: 'y',
        layout: { padding: { right: onPaper() ? 40 : innerWidth < 520 ? 0 : 56 } },
        scales: {
          x: values,
          y: { grid: { display: false }, ticks: { autoSkip: false }, afterFit },
        },
      };
  const settings = {
    type: along ? 'line' : 'bar',
    data: { labels: along ? labels : broken, datasets },
    options: { ...layout, plugins: { tooltip: { callbacks }, legend: { align: 'start' } } },
    plugins: along ? [] : [barLabels(textOf)],
  };
  const drawn = plot(settings, title);
  const { size } = Chart.defaults.font;
  const text = 1.25 * size * Math.max(...broken.map((parts) => parts.length));
  const bar = Math.max(8 + text, 6 + 1.4 * size * datasets.length);
  if (!along) drawn.style.height = `${75 + 20 * datasets.length + labels.length * bar}px`;
  const mixed = lines.some(({ runs }) => runs.length > 1)
    ? ' Its figures come from several runs, and only those of one run were timed together.'
    : '';
  return linked(card(title, caption + mixed, drawn), `chart ${title}`);
}

/**
 * Costs against one baseline, and curves along one axis, are there to be compared.
 * @param {ChartData} a
 * @param {ChartData} b
 */
function shareScale(a, b) {
  return a === b || (a.unit === b.unit && a.along === b.along && (a.relative || a.along !== ''));
}

/**
 * @param {Device[]} devices
 * @param {ChartData[]} charts
 */
function chartGrid(devices, charts) {
  const cards = charts.map((chart) =>
    chartCard(
      devices,
      chart,
      charts.filter((other) => shareScale(chart, other)),
    ),
  );
  return cards.length > 0 ? [element('div', 'grid', ...cards)] : [];
}

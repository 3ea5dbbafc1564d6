// A trend for each case, on each device that has several runs.

/**
 * A Chart.js plug-in that draws a dashed line before each of these points.
 * @param {number[]} places
 */
function driverMarks(places) {
  return {
    /** @param {{ctx: CanvasRenderingContext2D, chartArea: DOMRect, scales: any}} chart */
    afterDraw({ ctx, chartArea, scales }) {
      ctx.save();
      ctx.strokeStyle = ctx.fillStyle = themeColour('--faint');
      ctx.setLineDash([4, 4]);
      ctx.textAlign = 'right';
      for (const at of places) {
        const x = (scales.x.getPixelForValue(at - 1) + scales.x.getPixelForValue(at)) / 2;
        ctx.stroke(new Path2D(`M${x} ${chartArea.top}V${chartArea.bottom}`));
        ctx.fillText('new driver', x - 4, chartArea.top + 12);
      }
      ctx.restore();
    },
  };
}

/**
 * @param {Device} device
 * @param {number} index
 * @param {Series} series
 */
function trend(device, index, { name, points, shifts, unit, nanoseconds }) {
  const runs = points.map(([run]) => device.runs[run]);
  /** @param {number} side */
  const edge = (side) =>
    points.map(([, time, , noise, , , , comparable]) =>
      comparable ? (time / nanoseconds) * (1 + (side * Number.parseFloat(noise)) / 200) : null,
    );
  const times = edge(0);
  /** @type {(label: string, pointStyle: string, wanted: (at: number) => boolean) => object[]} */
  const marks = (label, pointStyle, wanted) => {
    const data = times.map((time, at) => (wanted(at) ? time : null));
    const look = {
      showLine: false,
      pointRadius: 7,
      borderWidth: 2,
      borderColor: themeColour('--alarm'),
    };
    return data.some(Boolean) ? [{ label, data, pointStyle, ...look }] : [];
  };
  /** @param {string} kind */
  const isShift = (kind) => (/** @type {number} */ at) =>
    shifts.some((one) => one.at === at && one.kind === kind);
  const band = { borderWidth: 0, pointRadius: 0, backgroundColor: `${colourOf(index)}44` };
  const datasets = [
    ...marks('lasting step', 'triangle', isShift('step')),
    ...marks('single spike', 'crossRot', isShift('spike')),
    ...marks('not yet confirmed', 'circle', isShift('new')),
    ...marks('throttled', 'rect', (at) => points[at][6] === 1),
    {
      label: 'median',
      data: times,
      borderColor: colourOf(index),
      borderWidth: 1.5,
      pointRadius: points.length > 60 ? 0 : 2,
    },
    { label: 'noise', data: edge(1), fill: '+1', ...band },
    { label: '', data: edge(-1), ...band },
  ];
  const options = {
    spanGaps: true,
    interaction: { mode: 'index', intersect: false },
    plugins: {
      tooltip: {
        callbacks: {
          label: (/** @type {{dataIndex: number}} */ item) => points[item.dataIndex][2],
        },
        filter: (/** @type {{dataset: {label: string}}} */ item) => item.dataset.label === 'median',
      },
      legend: { labels: { filter: (/** @type {{text: string}} */ item) => item.text !== '' } },
    },
    scales: {
      x: { ticks: { maxTicksLimit: 4, maxRotation: 0 } },
      y: { title: { display: true, text: `time, ${unit}` }, grace: '15%' },
    },
  };
  const changes = runs.flatMap((run, at) =>
    at > 0 && run.driver !== runs[at - 1].driver ? [at] : [],
  );
  const data = { labels: runs.map((run) => formatDate(run.date)), datasets };
  const events = [
    ...changes.map((at) => `${formatDate(runs[at].date)}: new driver, ${runs[at].driver}`),
    ...shifts.map((shift) => `${formatDate(runs[shift.at].date)}: ${shift.text}`),
  ];
  return card(
    device.title,
    `${points.length} runs. Lower is better.`,
    plot({ type: 'line', data, options, plugins: [driverMarks(changes)] }, `History of ${name}`),
    bullets(events.sort().slice(-8)),
  );
}

/** @param {Device[]} devices */
function trends(devices) {
  const all = devices
    .flatMap((device) => device.series)
    .filter((series) => series.points.length > 1);
  if (all.length === 0) return [];
  const stepped = new Set(
    all
      .filter((series) => series.shifts.some((one) => one.kind === 'step'))
      .map((series) => series.name),
  );
  const names = [...new Set([...stepped, ...all.map((series) => series.name)])];
  const charts = element('div', 'grid');
  const show = () =>
    redraw(
      charts,
      ...devices.flatMap((device, index) => {
        const series = device.series.find(
          (one) => one.name === choice.value && one.points.length > 1,
        );
        return series ? [trend(device, index, series)] : [];
      }),
    );
  const choice = chooser('Case', names, show);
  for (const option of choice.options) {
    if (stepped.has(option.value)) option.append(' (has a step)');
  }
  show();
  return [
    element(
      'div',
      'controls',
      choice,
      `Cases with a lasting step: ${stepped.size} of ${names.length}`,
    ),
    charts,
  ];
}

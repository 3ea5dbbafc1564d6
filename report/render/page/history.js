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
      ctx.font = `${Chart.defaults.font.size}px system-ui, sans-serif`;
      ctx.textAlign = 'right';
      let free = chartArea.left;
      for (const at of places) {
        const x = (scales.x.getPixelForValue(at - 1) + scales.x.getPixelForValue(at)) / 2;
        ctx.stroke(new Path2D(`M${x} ${chartArea.top}V${chartArea.bottom}`));
        if (x - ctx.measureText('new driver').width > free + 4)
          ctx.fillText('new driver', x - 4, chartArea.top + 12);
        free = x;
      }
      ctx.restore();
    },
  };
}

/**
 * Says which runs the chart leaves out, and why.
 * @param {Series} series
 */
function trendCaption({ points, conditions }) {
  if (points.length === 0) return 'No run has a figure for it.';
  const [shown, ...others] = conditions.map(
    (text, kind) =>
      `${counted(points.filter((point) => point[7] === kind).length, 'run')} with ${text}`,
  );
  const left = ` Left out, since the times cannot be compared: ${others.join('; ')}.`;
  return `${shown}. Lower is better.${others.length > 0 ? left : ''}`;
}

/**
 * @param {Device} device
 * @param {number} index
 * @param {Series} series
 */
function trend(device, index, series) {
  const { name, shifts, lapses, unit, nanoseconds } = series;
  const points = new Map(series.points.filter((one) => one[7] === 0).map((one) => [one[0], one]));
  const faults = new Map(lapses);
  const numbers = [...points.keys(), ...faults.keys()].sort((a, b) =>
    device.runs[a].date.localeCompare(device.runs[b].date),
  );
  const runs = numbers.map((run) => device.runs[run]);
  /** @param {number} side */
  const edge = (side) =>
    numbers.map((run) => {
      const point = points.get(run);
      if (!point) return null;
      return (point[1] / nanoseconds) * (1 + (side * Number.parseFloat(point[3])) / 200);
    });
  const times = edge(0);
  const look = {
    showLine: false,
    pointRadius: 6,
    borderWidth: 2,
    borderColor: themeColour('--alarm'),
    backgroundColor: 'transparent',
    clip: 10,
  };
  /** @type {(label: string, pointStyle: string, wanted: (run: number) => boolean) => object} */
  const marks = (label, pointStyle, wanted) => {
    const data = times.map((time, at) => (wanted(numbers[at]) ? time : null));
    return { label, data, pointStyle, ...look };
  };
  /** @type {(kind: Shift['kind'], pointStyle: string) => object} */
  const shiftMarks = (kind, pointStyle) =>
    marks(SHIFT_NAMES[kind], pointStyle, (run) =>
      shifts.some((one) => one.run === run && one.kind === kind),
    );
  const band = { borderWidth: 0, pointRadius: 0, backgroundColor: `${colourOf(index)}44` };
  const datasets = [
    shiftMarks('step', 'triangle'),
    shiftMarks('spike', 'star'),
    shiftMarks('new', 'circle'),
    shiftMarks('creep', 'rectRot'),
    marks('throttled', 'rect', (run) => points.get(run)?.[6] === 1),
    // It has no time, so it stands at the foot of an axis of its own.
    {
      label: 'wrong or failed',
      data: numbers.map((run) => (faults.has(run) ? 1 : null)),
      yAxisID: 'yFaults',
      pointStyle: 'crossRot',
      ...look,
    },
    {
      label: 'median',
      data: times,
      borderColor: colourOf(index),
      backgroundColor: colourOf(index),
      borderWidth: 1.5,
      pointRadius: runs.length > 60 ? 0 : 2,
    },
    { label: 'noise', data: edge(1), fill: '+1', ...band },
    { label: '', data: edge(-1), ...band },
  ].filter((dataset) => /** @type {{data: unknown[]}} */ (dataset).data.some(Boolean));
  /** @typedef {{dataIndex: number, dataset: {label: string}}} Hovered */
  const options = {
    spanGaps: true,
    interaction: { mode: 'index', intersect: false },
    plugins: {
      tooltip: {
        callbacks: {
          title: (/** @type {Hovered[]} */ [item]) => (item ? runName(runs[item.dataIndex]) : ''),
          label: (/** @type {Hovered} */ { dataIndex: at }) =>
            points.get(numbers[at])?.[2] ?? faults.get(numbers[at]),
        },
        filter: (/** @type {Hovered} */ { dataIndex: at, dataset }) =>
          dataset.label === (faults.has(numbers[at]) ? 'wrong or failed' : 'median'),
      },
      legend: { labels: { filter: (/** @type {{text: string}} */ item) => item.text !== '' } },
    },
    scales: {
      x: { offset: true, ticks: { maxRotation: 0, autoSkipPadding: 16 } },
      y: {
        display: points.size > 0,
        title: { display: true, text: `time, ${unit}` },
        grace: '15%',
      },
      yFaults: { display: false, min: 0, max: 25 },
    },
  };
  const changes = runs.flatMap((run, at) =>
    at > 0 && run.driver !== runs[at - 1].driver ? [at] : [],
  );
  const days = runs.map((run) => run.date.slice(0, 10));
  const daily = new Set(days).size === days.length;
  const labels = daily ? days : runs.map((run) => formatDate(run.date).split(' '));
  const events = [
    ...changes.map((at) => `${runName(runs[at])}: new driver, ${runs[at].driver}`),
    ...shifts.map((shift) => shiftText(device, shift, `, ${shift.text}`)),
    ...lapses.map((one) => `${runName(device.runs[one[0]])}: ${lapseText(device, name, one)}`),
  ];
  const title = `${name}: ${device.title}`;
  const settings = {
    type: 'line',
    data: { labels, datasets },
    options,
    plugins: [driverMarks(changes)],
  };
  const made = card(
    title,
    trendCaption(series),
    plot(settings, `History of ${name}`),
    ...shortList(`events ${title}`, events.sort().reverse(), 'events'),
  );
  return linked(made, `history ${title}`, { case: name });
}

/**
 * @param {Device} device
 * @param {Series} series
 */
function hasHistory(device, { points, lapses }) {
  return points.length > 1 || (lapses.length > 0 && device.runs.length > 1);
}

/** @param {Device[]} devices */
function trends(devices) {
  const all = devices.flatMap((device) => device.series.filter((one) => hasHistory(device, one)));
  if (all.length === 0) return [];
  /** @type {Map<string, Set<string>>} */
  const remarks = new Map();
  for (const { name, shifts, lapses } of all) {
    const words = shifts.flatMap(({ kind }) => (kind === 'spike' ? [] : [SHIFT_NAMES[kind]]));
    if (lapses.length > 0) words.push('fault');
    if (words.length > 0) remarks.set(name, new Set([...(remarks.get(name) ?? []), ...words]));
  }
  const names = [...new Set([...remarks.keys(), ...all.map((series) => series.name)])];
  const charts = element('div', 'grid');
  const show = () =>
    redraw(
      charts,
      ...devices.flatMap((device, index) => {
        const series = device.series.find((one) => one.name === choice.value);
        return series && hasHistory(device, series) ? [trend(device, index, series)] : [];
      }),
    );
  const choice = chooser(
    'case',
    'Case',
    names.map((name) => {
      const words = remarks.get(name);
      return [name, words ? `${name} (${[...words].join(', ')})` : name];
    }),
    show,
  );
  show();
  const count = `Cases with a change or a fault: ${remarks.size} of ${names.length}`;
  return [element('div', 'controls', choice, count), charts];
}

// A trend for each case, on each device that has several runs.

const MARK_NAMES = {
  new: 'not yet confirmed',
  creep: 'slow creep',
  step: 'step',
  spike: 'single spike',
};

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
 * @param {Trend} [shown]
 */
function trendCaption({ trends }, shown) {
  if (!shown) return 'No run has a figure for it.';
  const describe = (/** @type {Trend} */ { points, conditions }) =>
    `${counted(points.length, 'run')} with ${conditions}`;
  const others = trends.filter((one) => one !== shown).map(describe);
  const left = ` Left out, since the times cannot be compared: ${others.join('; ')}.`;
  return `${describe(shown)}. Lower is better.${others.length > 0 ? left : ''}`;
}

/**
 * The first trend's card also has the case's faults, and the list of all its changes.
 * @param {Device} device
 * @param {number} index
 * @param {Series} series
 * @param {number} place Of the trend.
 */
function trendCard(device, index, series, place) {
  const { name } = series;
  const trend = series.trends.at(place);
  const { marks: shifts = [], unit = '', nanoseconds = 1 } = trend ?? {};
  const points = new Map(trend?.points.map((one) => [one[0], one]));
  const faults = new Map(place === 0 ? series.lapses : []);
  const numbers = [...points.keys(), ...faults.keys()].sort((a, b) => a - b);
  const runs = numbers.map((run) => device.runs[run]);
  /** @param {number} side */
  const edge = (side) =>
    numbers.map((run) => {
      const point = points.get(run);
      if (!point) return null;
      return (point[1] / nanoseconds) * (1 + (side * Number.parseFloat(point[3])) / 200);
    });
  const times = edge(0);
  const newest = (trend?.points.at(-1)?.[1] ?? 0) / nanoseconds;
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
  /** @type {(kind: Mark['kind'], pointStyle: string) => object} */
  const shiftMarks = (kind, pointStyle) =>
    marks(MARK_NAMES[kind], pointStyle, (run) =>
      shifts.some((one) => one.run === run && one.kind === kind),
    );
  const band = { borderWidth: 0, pointRadius: 0, backgroundColor: `${colourOf(index)}44` };
  const datasets = [
    shiftMarks('step', 'triangle'),
    shiftMarks('spike', 'star'),
    shiftMarks('new', 'circle'),
    // A band, since a mark on one run would seem to blame it.
    {
      label: MARK_NAMES.creep,
      data: times.map((time, at) =>
        shifts.some(
          (one) => one.kind === 'creep' && one.from <= numbers[at] && numbers[at] <= one.run,
        )
          ? time
          : null,
      ),
      borderColor: `${themeColour('--alarm')}44`,
      backgroundColor: `${themeColour('--alarm')}44`,
      borderWidth: 10,
      pointRadius: 0,
      spanGaps: false,
    },
    marks('throttled', 'rect', (run) => points.get(run)?.[6] === 1),
    // It has no time, so it stands at the foot of an axis of its own.
    {
      label: 'no time',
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
          title: (/** @type {Hovered[]} */ [item]) =>
            item ? runTitle(device, numbers[item.dataIndex]) : '',
          label: (/** @type {Hovered} */ { dataIndex: at }) =>
            points.get(numbers[at])?.[2] ?? faults.get(numbers[at]),
        },
        filter: (/** @type {Hovered} */ { dataIndex: at, dataset }) =>
          dataset.label === (faults.has(numbers[at]) ? 'no time' : 'median'),
      },
      legend: { labels: { filter: (/** @type {{text: string}} */ item) => item.text !== '' } },
    },
    scales: {
      x: { offset: true, ticks: { maxRotation: 0, autoSkipPadding: 16 } },
      y: {
        display: points.size > 0,
        title: { display: true, text: `time, ${unit}` },
        grace: '15%',
        // Or a change of a thousandth would fill the chart.
        suggestedMin: 0.97 * newest,
        suggestedMax: 1.03 * newest,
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
    ...device.changes.flatMap(({ text, cases }) =>
      cases
        .filter((one) => place === 0 && one.name === name)
        .map(({ what, note }) =>
          element(
            'div',
            '',
            element('b', '', `${what}. `),
            text,
            element('div', 'sentence note', note),
          ),
        ),
    ),
    ...changes.map((at) => `${runName(runs[at])}: new driver, ${runs[at].driver}`).reverse(),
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
    trendCaption(series, trend),
    plot(settings, `History of ${name}`),
    ...shortList(`events ${title}`, events, 'events'),
  );
  return linked(made, `history ${title}${place > 0 ? ` ${place}` : ''}`, { case: name });
}

/**
 * @param {Series} series
 */
function hasHistory({ trends, lapses }) {
  return trends[0]?.points.length > 1 || lapses.length > 0;
}

/**
 * The trend that is followed, and any other that has a change.
 * @param {Device} device
 * @param {number} index
 * @param {Series} series
 */
function trendCards(device, index, series) {
  const others = series.trends.flatMap(({ marks }, at) => (at > 0 && marks.length > 0 ? [at] : []));
  return [0, ...others].map((place) => trendCard(device, index, series, place));
}

/** @param {Device[]} devices */
function histories(devices) {
  const all = devices.flatMap((device) =>
    device.runs.length > 1 ? device.series.filter(hasHistory) : [],
  );
  if (all.length === 0) return [];
  const words = {
    broken: 'no time',
    known: 'known failure',
    new: 'slower',
    slower: 'slower',
    faster: 'faster',
    past: 'changed before',
  };
  const known = new Set(all.map((series) => series.name));
  /** @type {Map<string, string>} */
  const remarks = new Map();
  for (const { state, cases } of devices.flatMap((device) => device.changes)) {
    for (const { name } of cases) {
      if (state !== 'spike' && known.has(name) && !remarks.has(name))
        remarks.set(name, words[state]);
    }
  }
  const names = [...new Set([...remarks.keys(), ...known])];
  const charts = element('div', 'grid');
  const show = () =>
    redraw(
      charts,
      ...devices.flatMap((device, index) => {
        const series = device.series.find((one) => one.name === choice.value);
        return series && hasHistory(series) ? trendCards(device, index, series) : [];
      }),
    );
  const choice = chooser(
    'case',
    'Case',
    names.map((name) => [name, remarks.has(name) ? `${name} (${remarks.get(name)})` : name]),
    show,
  );
  show();
  const count = `Cases with a change or a fault: ${remarks.size} of ${names.length}`;
  return [element('div', 'controls', choice, count), charts];
}

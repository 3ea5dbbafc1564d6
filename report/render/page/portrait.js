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
  const stride = Math.max(1, Math.ceil((last - first) / 9));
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
 * Draws a labelled upright line at each mark.
 * @param {Plot['marks']} marks
 */
function markPainter(marks) {
  return {
    id: 'marks',
    /** @param {any} chart */
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      ctx.save();
      ctx.strokeStyle = themeColour('--faint');
      ctx.fillStyle = themeColour('--ink');
      ctx.font = `${Chart.defaults.font.size}px system-ui, sans-serif`;
      ctx.textAlign = 'right';
      ctx.setLineDash([4, 4]);
      marks.forEach(({ x, text }, index) => {
        if (x < scales.x.min || x > scales.x.max) return;
        const left = scales.x.getPixelForValue(x);
        // Above the plot, on two rows by turns, so that a label covers neither data nor its neighbour.
        const top = chartArea.top - 6 - 13 * (index % 2);
        ctx.beginPath();
        ctx.moveTo(left, top - 9);
        ctx.lineTo(left, chartArea.bottom);
        ctx.stroke();
        ctx.fillText(text, left - 4, top);
      });
      ctx.restore();
    },
  };
}

/**
 * @param {Device} device
 * @param {Plot} shown
 */
function curveCard(device, shown) {
  const { title, caption, unit, lines, marks } = shown;
  const datasets = lines.map(({ label, style, points }, index) => ({
    label,
    data: points,
    showLine: style !== 'spot',
    borderColor: style === 'spot' ? themeColour('--ink') : colourOf(index),
    backgroundColor: style === 'spot' ? themeColour('--ink') : colourOf(index),
    borderWidth: 2,
    clip: 8,
    pointStyle: ['circle', 'rectRot', 'triangle', 'rect'][index % 4],
    pointRadius: { curve: 3, limit: [0, 4, 0], spot: 7 }[style],
  }));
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
  const settings = { type: 'scatter', data: { datasets }, options, plugins: [markPainter(marks)] };
  const name = `${title}: ${device.title}`;
  return linked(card(name, caption, plot(settings, title)), name);
}

/**
 * @param {Device} device
 * @param {number} index
 */
function portraitCards(device, index) {
  const { facts, answers, plots } = device.portrait;
  const cards = plots.map((shown) => curveCard(device, shown));
  if (facts.length + answers.length === 0) return cards;
  const words = card(device.title, '', factList(facts), bullets(answers));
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

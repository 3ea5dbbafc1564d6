// The look that all charts share.

/** @param {string} name */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/**
 * An axis for these values: logarithmic if they span too much for a linear one.
 * @param {string} title
 * @param {(?number)[]} values
 * @param {number} mostLinear The greatest span, as a ratio, that a linear axis may have.
 */
function valueAxis(title, values, mostLinear = 12) {
  const known = values.flatMap((value) => (value ? [value] : []));
  const [least, most] = [Math.min(...known), Math.max(...known)];
  if (most / least < mostLinear)
    return { title: { display: true, text: title }, beginAtZero: true };
  const decade = 10 ** Math.floor(Math.log10(least / 1.3));
  const leadingDigits = most / least > 300 ? /^1/ : /^[125]/;
  return {
    type: 'logarithmic',
    min: decade * ([5, 2].find((digit) => digit * decade <= least / 1.3) ?? 1),
    title: {
      display: true,
      text: title.length > 24 ? [title, 'log scale'] : `${title}, log scale`,
    },
    ticks: {
      callback: (/** @type {number} */ value) =>
        value.toLocaleString('en', { maximumSignificantDigits: 3 }),
      maxRotation: 0,
    },
    /** @param {{ticks: {value: number}[]}} axis */
    afterBuildTicks(axis) {
      axis.ticks = axis.ticks.filter((tick) => leadingDigits.test(tick.value.toExponential(0)));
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
      ctx.setLineDash([4, 4]);
      let free = Number.NEGATIVE_INFINITY;
      marks.forEach(({ x, text }, index) => {
        if (x < scales.x.min || x > scales.x.max) return;
        const left = scales.x.getPixelForValue(x);
        // Above the plot, on two rows by turns, so that a label covers neither data nor its neighbour.
        const top = chartArea.top - 6 - 13 * (index % 2);
        ctx.beginPath();
        ctx.moveTo(left, top - 9);
        ctx.lineTo(left, chartArea.bottom);
        ctx.stroke();
        const crowded = left - 8 - ctx.measureText(text).width < free;
        ctx.textAlign = crowded ? 'left' : 'right';
        ctx.fillText(text, left + (crowded ? 4 : -4), top);
        free = left;
      });
      ctx.restore();
    },
  };
}

/**
 * Lines may coincide, so each has a dash and a hollow marker that the earlier ones show through.
 * @param {number} index
 */
function lineLook(index) {
  return {
    borderColor: colourOf(index),
    backgroundColor: index === 0 ? colourOf(index) : 'transparent',
    borderWidth: 2,
    borderDash: [[], [7, 5], [2, 7], [10, 14], [3, 16]][index % 5],
    pointStyle: ['circle', 'rectRot', 'triangle', 'rect', 'circle'][index % 5],
    pointRadius: [3, 6, 7, 7, 8][index % 5] * (onPaper() ? 0.7 : 1),
    pointBorderWidth: 1.5,
    order: -index,
    clip: 10,
  };
}

/**
 * A chart that is drawn once its place is on the page.
 * @param {{type: string, data: object, options: object, plugins?: object[]}} settings
 * @param {string} description
 */
function plot(settings, description) {
  const canvas = element('canvas', '');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', description);
  queueMicrotask(() => canvas.isConnected && new Chart(canvas, settings));
  return element('div', 'plot', canvas);
}

/**
 * Empties `parent`, and frees the charts that it held.
 * @param {Element} parent
 * @param {...Node} children
 */
function redraw(parent, ...children) {
  for (const canvas of parent.querySelectorAll('canvas')) Chart.getChart(canvas)?.destroy();
  parent.replaceChildren(...children);
}

function applyTheme() {
  const defaults = Chart.defaults;
  defaults.color = themeColour('--faint');
  defaults.borderColor = themeColour('--line');
  defaults.font.family = 'system-ui, sans-serif';
  defaults.font.size = onPaper() ? 9 : 12;
  defaults.devicePixelRatio = onPaper() ? 3 : undefined;
  defaults.animation = false;
  defaults.maintainAspectRatio = false;
  defaults.plugins.legend.position = 'bottom';
  defaults.plugins.legend.labels.usePointStyle = true;
  defaults.plugins.legend.labels.boxHeight = 7;
  defaults.plugins.legend.labels.sort = (/** @type {any} */ a, /** @type {any} */ b) =>
    a.datasetIndex - b.datasetIndex;
}

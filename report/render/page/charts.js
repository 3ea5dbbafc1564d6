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
    title: { display: true, text: `${title}, log scale` },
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
}

// Building the page's elements, and writing its numbers. Data only ever become text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string[]} lines */
function bullets(lines) {
  return element('ul', '', ...lines.map((line) => element('li', '', line)));
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {...Node} body
 */
function card(title, caption, ...body) {
  return element('div', 'card', element('h3', '', title), element('p', '', caption), ...body);
}

/**
 * @param {string} label
 * @param {string[]} choices
 * @param {() => void} onChange
 */
function chooser(label, choices, onChange) {
  const select = element('select', '', ...choices.map((choice) => new Option(choice, choice)));
  select.setAttribute('aria-label', label);
  select.addEventListener('change', onChange);
  return select;
}

/**
 * Okabe and Ito's colours, which colour-blind readers can tell apart.
 * @param {number} index
 */
function colourOf(index) {
  const colours = ['#0a84c6', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#8a8a8a'];
  return colours[index % colours.length];
}

/** @param {number} value */
function figure(value) {
  return Number(value.toPrecision(3)).toLocaleString('en');
}

/** @param {number} time */
function formatTime(time) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(Math.max(time, 1)) / 3)));
  return `${figure(time / 1000 ** power)} ${['ns', 'µs', 'ms', 's'][power]}`;
}

/** @param {number} bytes */
function formatSize(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${figure(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** @param {string} date */
function formatDate(date) {
  return date.slice(0, 16).replace('T', ' ');
}

/** @param {Shape} shape */
function formatShape(shape) {
  return `${shape.width}x${shape.items}x${shape.group}`;
}

/**
 * @param {Device} device
 * @param {string} name
 */
function measured(device, name) {
  return device.cases.find((one) => one.name === name && !one.status);
}

/**
 * The names of the measured cases that match, on any device, each once.
 * @param {Device[]} devices
 * @param {RegExp} pattern
 */
function namesMatching(devices, pattern) {
  const cases = devices.flatMap((device) => device.cases);
  return [
    ...new Set(cases.filter((one) => !one.status && pattern.test(one.name)).map((one) => one.name)),
  ];
}

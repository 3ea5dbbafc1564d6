// Building the page's elements. Data only ever become text nodes.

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

/** @param {(Node|string)[]} lines */
function bullets(lines) {
  return element('ul', '', ...lines.map((line) => element('li', '', line)));
}

/** @param {TextTable} table */
function textTable({ alignedRight, rows }) {
  /** @type {(row: string[], at: number) => HTMLElement} */
  const draw = (row, at) =>
    element(
      'tr',
      '',
      ...row.map((text, column) =>
        element(at === 0 ? 'th' : 'td', alignedRight[column] ? 'number' : '', text),
      ),
    );
  return element('div', 'scroll', element('table', '', ...rows.map(draw)));
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {...Node} body
 */
function card(title, caption, ...body) {
  return element('div', 'card', element('h3', '', title), element('p', '', caption), ...body);
}

/** @param {[label: string, text: Node|string][]} facts */
function factList(facts) {
  const terms = facts.flatMap(([label, text]) => [
    element('dt', '', label),
    element('dd', '', text),
  ]);
  return element('dl', '', ...terms);
}

/**
 * A case's name, which may be broken after each of its parts.
 * @param {string} name
 */
function breakable(name) {
  return name.split(/(?<=\/)/).flatMap((part) => [part, element('wbr', '')]);
}

/**
 * Prose, in which an option such as -DLX=4 is not broken after its hyphen.
 * @param {string} text
 */
function sentence(text) {
  const parts = text
    .split(/((?<=^|\s)"?--?[A-Za-z]\S{0,30})/)
    .map((part, at) => (at % 2 === 1 ? element('span', 'option', part) : part));
  return element('span', 'sentence', ...parts);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * Okabe and Ito's colours, which colour-blind readers can tell apart.
 * @param {number} index
 */
function colourOf(index) {
  const colours = ['#0a84c6', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#8a8a8a'];
  return colours[index % colours.length];
}

/** @param {string} date */
function formatDate(date) {
  return date.slice(0, 16).replace('T', ' ');
}

/** @param {Run} run */
function runName({ date, commit }) {
  return formatDate(date) + (commit ? `, commit ${commit}` : '');
}

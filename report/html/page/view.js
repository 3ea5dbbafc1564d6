// What the reader has chosen. It lives in the address, so a link or a reload gives the same view.

/** A bare "#history" names a place, as it does on any page. */
function viewInAddress() {
  const hash = location.hash.slice(1);
  return new URLSearchParams(hash === '' || hash.includes('=') ? hash : `at=${hash}`);
}

let view = viewInAddress();

/** While it is printed, the page hides nothing behind a click. */
function onPaper() {
  return document.documentElement.classList.contains('paper');
}

/** @param {Record<string, string>} changes An empty value is the default. */
function viewWith(changes) {
  const changed = new URLSearchParams(view);
  for (const [key, value] of Object.entries(changes)) {
    if (value) changed.set(key, value);
    else changed.delete(key);
  }
  return changed;
}

/** @type {WeakMap<Element, Record<string, string>>} */
const linkChanges = new WeakMap();

/** @param {Record<string, string>} changes */
function remember(changes) {
  view = viewWith(changes);
  history.replaceState({ scrolled: scrollY }, '', `#${view}`);
  for (const link of document.querySelectorAll('a')) {
    const own = linkChanges.get(link);
    if (own) link.href = `#${viewWith(own)}`;
  }
}

/**
 * A link to the present view with these changes.
 * @param {string} text
 * @param {Record<string, string>} changes `at` is the id of the place to scroll to.
 */
function linkTo(text, changes) {
  const link = element('a', '', text);
  link.href = `#${viewWith(changes)}`;
  linkChanges.set(link, changes);
  return link;
}

/** @param {string} key */
function isOpen(key) {
  return view.getAll('open').includes(key);
}

/**
 * @param {string} key
 * @param {boolean} open
 * @param {Element} within
 */
function rememberOpen(key, open, within) {
  if (open === isOpen(key)) return;
  const others = view.getAll('open').filter((one) => one !== key);
  view.delete('open');
  for (const one of open ? [...others, key] : others) view.append('open', one);
  remember({ at: placeOf(within) });
}

/** @param {Element} within */
function placeOf(within) {
  return within.closest('[id]')?.id ?? '';
}

/**
 * @param {string} key
 * @param {string} title
 * @param {Node} body
 */
function fold(key, title, body) {
  if (onPaper()) return element('div', '', element('h4', '', title), body);
  const made = element('details', '', element('summary', '', title), body);
  made.id = idOf(`fold ${key}`);
  made.open = isOpen(key);
  made.addEventListener('toggle', () => rememberOpen(key, made.open, made));
  return made;
}

/**
 * A list that shows its first few items, and the rest on request.
 * @param {string} key
 * @param {(Node|string)[]} items
 * @param {string} noun
 */
function shortList(key, items, noun) {
  const shownAtFirst = 7;
  if (onPaper() || items.length <= shownAtFirst + 1) return [bullets(items)];
  const rest = items.slice(shownAtFirst);
  return [
    bullets(items.slice(0, shownAtFirst)),
    fold(key, `${rest.length} more ${noun}`, bullets(rest)),
  ];
}

/**
 * @param {string} key
 * @param {string} label
 * @param {[value: string, text: string][]} choices The default first.
 * @param {() => void} onChange
 */
function chooser(key, label, choices, onChange) {
  const select = element('select', '', ...choices.map(([value, text]) => new Option(text, value)));
  select.setAttribute('aria-label', label);
  select.selectedIndex = Math.max(
    0,
    choices.findIndex(([value]) => value === view.get(key)),
  );
  select.addEventListener('change', () => {
    remember({ [key]: select.value, at: placeOf(select) });
    onChange();
  });
  return select;
}

/** @param {string} text */
function idOf(text) {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
}

/**
 * Makes a card's title a link to it.
 * @param {HTMLElement} made
 * @param {string} name What tells it from every other card.
 * @param {Record<string, string>} choices Those that it is drawn under.
 */
function linked(made, name, choices = {}) {
  made.id = idOf(name);
  const title = made.getElementsByTagName('h3')[0];
  title.replaceChildren(linkTo(title.textContent ?? '', { ...choices, at: made.id }));
  return made;
}

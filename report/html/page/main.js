// Lays the page out, and again for another address, colour scheme, or for paper.

/** @param {Page} page */
function render({ devices, charts, table }) {
  applyTheme();
  /** @type {[string, HTMLElement[]][]} */
  const parts = [
    ['Devices', deviceTable(table, devices)],
    ['Findings', overview(devices)],
    ['Portrait', portraits(devices)],
    ['Under load', soakCharts(devices)],
    [
      'Side by side',
      chartGrid(
        devices,
        charts.filter((chart) => chart.headline),
      ),
    ],
    ['Shapes', shapeMaps(devices)],
    [
      'More workloads',
      chartGrid(
        devices,
        charts.filter((chart) => !chart.headline),
      ),
    ],
    ['History', histories(devices)],
    ['All results', resultsTable(devices)],
    ['Runs', [element('div', 'grid', ...devices.map(runsCard))]],
  ];
  const sections = [];
  const links = [];
  for (const [title, content] of parts.filter((part) => part[1].length > 0)) {
    const section = element('section', '', element('h2', '', title), ...content);
    section.id = idOf(title);
    sections.push(section);
    links.push(linkTo(title, { at: section.id }));
  }
  redraw(document.getElementsByTagName('main')[0], ...sections);
  redraw(document.getElementsByTagName('nav')[0], ...links);
}

/** @type {Page} */
const PAGE = JSON.parse(document.getElementById('data')?.textContent ?? '{}');

function scrollToPlace() {
  document.getElementById(view.get('at') ?? '')?.scrollIntoView();
}

/** Back, Forward and a reload return to where the reader was. A copied address has only its place. */
function scrollToView() {
  if (history.state) scrollTo(0, history.state.scrolled);
  else scrollToPlace();
}

function rememberScroll() {
  if (!onPaper()) history.replaceState({ scrolled: scrollY }, '');
}

// The browser would restore the position before the page has drawn itself.
history.scrollRestoration = 'manual';
render(PAGE);
scrollToView();
addEventListener('scrollend', rememberScroll);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => render(PAGE));
for (const query of ['(width < 520px)', NARROW])
  matchMedia(query).addEventListener('change', () => onPaper() || render(PAGE));
addEventListener('hashchange', () => {
  const before = String(viewWith({ at: '' }));
  view = viewInAddress();
  if (String(viewWith({ at: '' })) !== before) render(PAGE);
  scrollToView();
});
// A link to the present address changes nothing, but must still lead to its place.
addEventListener('click', ({ target }) => {
  if (!(target instanceof HTMLAnchorElement)) return;
  if (target.href === location.href) scrollToPlace();
  rememberScroll();
});
// A canvas is not redrawn for the printer, so the page takes the paper's width and colours first.
let scrollBeforePrinting = 0;
addEventListener('beforeprint', () => {
  scrollBeforePrinting = scrollY;
  document.documentElement.classList.add('paper');
  render(PAGE);
});
addEventListener('afterprint', () => {
  document.documentElement.classList.remove('paper');
  render(PAGE);
  scrollTo(0, scrollBeforePrinting);
});

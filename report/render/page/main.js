// Lays the page out, and again for another address, colour scheme, or for paper.

/** @param {Page} page */
function render({ devices, charts, lineup }) {
  applyTheme();
  /** @type {[string, HTMLElement[]][]} */
  const parts = [
    ['Devices', lineupTable(lineup, devices)],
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
    ['History', trends(devices)],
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

function scrollToView() {
  document.getElementById(view.get('at') ?? '')?.scrollIntoView();
}

render(PAGE);
scrollToView();
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => render(PAGE));
matchMedia('(width < 520px)').addEventListener('change', () => onPaper() || render(PAGE));
addEventListener('hashchange', () => {
  const before = String(viewWith({ at: '' }));
  view = viewInAddress();
  if (String(viewWith({ at: '' })) !== before) render(PAGE);
  scrollToView();
});
// A link to the present address changes nothing, but must still lead to its place.
addEventListener('click', ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.href === location.href) scrollToView();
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

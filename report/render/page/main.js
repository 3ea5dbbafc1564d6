// Lays the page out, and again when the reader's colour scheme changes.

/** @param {Page} page */
function render({ devices, charts }) {
  applyTheme();
  /** @type {[string, HTMLElement[]][]} */
  const parts = [
    ['Findings', overview(devices)],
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
    section.id = title.toLowerCase().replaceAll(' ', '-');
    const link = element('a', '', title);
    link.href = `#${section.id}`;
    sections.push(section);
    links.push(link);
  }
  redraw(document.getElementsByTagName('main')[0], ...sections);
  redraw(document.getElementsByTagName('nav')[0], ...links);
}

/** @type {Page} */
const PAGE = JSON.parse(document.getElementById('data')?.textContent ?? '{}');
render(PAGE);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => render(PAGE));

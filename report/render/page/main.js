// Lays the page out, and again when the reader's colour scheme changes.

/** @param {Device[]} devices */
function render(devices) {
  applyTheme();
  /** @type {[string, HTMLElement[]][]} */
  const parts = [
    ['Findings', overview(devices)],
    ['Side by side', answers(devices, HEADLINE_QUESTIONS)],
    ['Shapes', shapeMaps(devices)],
    ['More workloads', answers(devices, OTHER_QUESTIONS)],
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

/** @type {Device[]} */
const DEVICES = JSON.parse(document.getElementById('data')?.textContent ?? '[]');
render(DEVICES);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => render(DEVICES));

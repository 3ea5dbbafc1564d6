// Uses the report as a reader would, and leaves what it saw in the page for browser_test.py.
{
  const seen = { errors: [] };
  window.addEventListener('error', (event) => seen.errors.push(event.message));
  window.addEventListener('securitypolicyviolation', (event) => seen.errors.push(event.blockedURI));
  window.addEventListener('load', () => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const column = (number) =>
      all(`#all-results tbody td:nth-child(${number})`).map((cell) => cell.textContent);
    const inked = (canvas) =>
      canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    seen.charts = all('canvas').map(inked);
    seen.text = document.querySelector('main').textContent;
    seen.overflow = document.documentElement.scrollWidth - window.innerWidth;

    const filter = document.querySelector('input');
    filter.value = 'copy/width NVIDIA';
    filter.dispatchEvent(new Event('input'));
    seen.filtered = column(1);
    const time = all('th button').find((button) => button.textContent === 'time');
    time.click();
    seen.ascending = column(1);
    time.click();
    seen.descending = column(1);
    seen.requests = performance.getEntriesByType('resource').map((entry) => entry.name);
    document.body.textContent = `SEEN ${encodeURIComponent(JSON.stringify(seen))} END`;
  });
}

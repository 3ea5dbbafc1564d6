// A heat map, for each device, of what every shape that was tried costs against the best.

/**
 * @param {number} cost
 * @param {boolean} chosen
 */
function heatCell(cost, chosen) {
  const cell = element('td', '', `${chosen ? '★ ' : ''}${cost.toFixed(2)}×`);
  const strength = 1 / cost ** 3;
  cell.style.background = `hsl(203 85% ${94 - 62 * strength}%)`;
  cell.style.color = strength > 0.75 ? '#fff' : '#10202c';
  return cell;
}

/**
 * @param {Device} device
 * @param {string} name
 */
function heatMap(device, name) {
  const { shapes = [], shape: chosen } = measured(device, name) ?? {};
  if (shapes.length === 0 || !chosen) return card(device.title, 'No shapes were searched.');
  const best = Math.min(...shapes.map((tried) => tried.time));
  const times = new Map(shapes.map((tried) => [formatShape(tried.shape), tried.time]));
  /** @param {keyof Shape} axis */
  const stepsOf = (axis) =>
    [...new Set(shapes.map((tried) => tried.shape[axis]))].sort((a, b) => a - b);
  const groups = stepsOf('group');
  const headings = ['width × items', ...groups.map((group) => `group ${group}`)];
  const table = element(
    'table',
    'heat',
    element('tr', '', ...headings.map((text) => element('th', '', text))),
  );
  for (const width of stepsOf('width')) {
    for (const items of stepsOf('items')) {
      const keys = groups.map((group) => formatShape({ width, items, group }));
      if (!keys.some((key) => times.has(key))) continue;
      const cells = keys.map((key) => {
        const time = times.get(key);
        return time ? heatCell(time / best, key === formatShape(chosen)) : element('td', '');
      });
      table.append(element('tr', '', element('th', '', `${width} × ${items}`), ...cells));
    }
  }
  return card(
    device.title,
    `Time against the best of ${shapes.length} shapes tried. ★ is the one chosen.`,
    element('div', 'scroll', table),
  );
}

/** @param {Device[]} devices */
function shapeMaps(devices) {
  const names = namesMatching(devices, /./).filter((name) =>
    devices.some((device) => measured(device, name)?.shapes?.length),
  );
  if (names.length === 0) return [];
  const maps = element('div', 'grid');
  const show = () =>
    maps.replaceChildren(...devices.map((device) => heatMap(device, choice.value)));
  const choice = chooser('Case', names, show);
  show();
  return [element('div', 'controls', choice), maps];
}

// A heat map, for each device, of what every shape that was tried costs against the best.

/**
 * @param {number} cost
 * @param {boolean} chosen
 */
function heatCell(cost, chosen) {
  const cell = element('td', '', `${chosen ? '★ ' : ''}${cost.toFixed(2)}×`);
  const strength = 1 / cost ** 3;
  // Neither ink reads well on the middle of the scale, so the near-best cells jump past it.
  const dark = strength > 0.85;
  cell.style.background = `hsl(203 85% ${dark ? 70 - 44 * strength : 95 - 38 * strength}%)`;
  cell.style.color = dark ? '#fff' : '#10202c';
  return cell;
}

/**
 * A run's own search stops at 12 shapes.
 * @param {Device} device
 * @param {string} name
 */
function isTuned(device, name) {
  return (measured(device, name)?.shapes?.length ?? 0) > 12;
}

/**
 * How to use the device's chosen shape, and what the other devices' choices cost on it.
 * @param {Device} device
 * @param {string} name
 * @param {Device[]} devices
 */
function shapeAdvice(device, name, devices) {
  const { shapes = [], shape: chosen, launch } = measured(device, name) ?? {};
  /** @param {Shape} shape */
  const timeAt = (shape) =>
    shapes.find((tried) => formatShape(tried.shape) === formatShape(shape))?.time;
  const best = chosen && timeAt(chosen);
  if (!best || !launch) return [];
  const costs = devices.flatMap((other) => {
    const theirs = other !== device && measured(other, name)?.shape;
    const time = theirs && timeAt(theirs);
    if (!theirs || !time || formatShape(theirs) === formatShape(chosen)) return [];
    return [
      `For ${name}, the best shape of ${other.title}, ${formatShape(theirs)}, takes ${figure(time / best)}× as long here.`,
    ];
  });
  return [
    `For ${name}, build with "${launch.build_options}" and launch with local size {${launch.local_size.join(', ')}}.`,
    ...costs,
  ];
}

/**
 * @param {Device} device
 * @param {string} name
 * @param {Device[]} devices
 */
function heatMap(device, name, devices) {
  const { shapes = [], shape: chosen } = measured(device, name) ?? {};
  if (shapes.length === 0 || !chosen)
    return card(device.title, 'No shapes were searched for this case.');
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
    bullets(shapeAdvice(device, name, devices)),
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
    maps.replaceChildren(...devices.map((device) => heatMap(device, choice.value, devices)));
  const choice = chooser('Case', names, show);
  choice.value = names.find((name) => devices.some((device) => isTuned(device, name))) ?? names[0];
  show();
  return [element('div', 'controls', choice), maps];
}

// A heat map, for each device, of what every shape that was tried costs against the best.

/** @param {?Figure} figure */
function heatCell(figure) {
  if (!figure) return element('td', '');
  const [cost, text] = figure;
  const cell = element('td', '', text);
  const strength = 1 / cost ** 3;
  // Neither ink reads well on the middle of the scale, so the near-best cells jump past it.
  const dark = strength > 0.85;
  cell.style.background = `hsl(203 85% ${dark ? 70 - 44 * strength : 95 - 38 * strength}%)`;
  cell.style.color = dark ? '#fff' : '#10202c';
  return cell;
}

/**
 * @param {Device} device
 * @param {string} name
 */
function heatMap(device, name) {
  const map = device.maps.find((one) => one.name === name);
  if (!map) return card(device.title, 'No shapes were searched for this case.');
  const table = element(
    'table',
    'heat',
    element('tr', '', ...map.columns.map((text) => element('th', '', text))),
    ...map.rows.map(({ label, cells }) =>
      element('tr', '', element('th', '', label), ...cells.map(heatCell)),
    ),
  );
  return card(device.title, map.caption, bullets(map.advice), element('div', 'scroll', table));
}

/** @param {Device[]} devices */
function shapeMaps(devices) {
  const all = devices.flatMap((device) => device.maps);
  if (all.length === 0) return [];
  const maps = element('div', 'grid');
  const show = () =>
    maps.replaceChildren(...devices.map((device) => heatMap(device, choice.value)));
  const choice = chooser('Case', [...new Set(all.map((map) => map.name))], show);
  choice.value = (all.find((map) => map.tuned) ?? all[0]).name;
  show();
  return [element('div', 'controls', choice), maps];
}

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
 * @param {HeatMap} map
 */
function heatMap(device, map) {
  const table = element(
    'table',
    'heat',
    element('tr', '', ...map.columns.map((text) => element('th', '', text))),
    ...map.rows.map(({ label, cells }) =>
      element('tr', '', element('th', '', label), ...cells.map(heatCell)),
    ),
  );
  const run = device.runs[map.run];
  const title = `${map.name}${map.size ? ` at ${map.size}` : ''}: ${device.title}`;
  const source = `${map.tuned ? 'The tuning' : 'The short search'} of run ${map.run + 1}, ${runName(run)}`;
  const driver = map.current ? '' : `, under an earlier driver, ${run.driver}`;
  const [winner, ...rest] = map.sections;
  const lines = [...(winner?.lines.map((line) => line.text) ?? []), ...map.advice];
  const made = card(
    title,
    `${source}${driver}.`,
    bullets(lines.map(sentence)),
    ...sectionList(device, rest, false, `${map.name} ${map.run}`),
    element('p', 'legend', map.caption),
    element('div', 'scroll', table),
  );
  if (rest.length > 0) made.classList.add('long');
  return linked(made, `shapes ${title} ${map.run}`, { shapes: map.name });
}

/** @param {Device[]} devices */
function shapeMaps(devices) {
  const all = devices.flatMap((device) => device.maps);
  if (all.length === 0) return [];
  const tuned = new Set(all.filter((map) => map.tuned).map((map) => map.name));
  const names = [...new Set([...tuned, ...all.map((map) => map.name)])];
  const maps = element('div', 'grid maps');
  const show = () =>
    maps.replaceChildren(
      ...devices.flatMap((device) => {
        const own = device.maps.filter((map) => map.name === choice.value);
        if (own.length === 0) return [card(device.title, 'No shapes were searched for this case.')];
        return own.map((map) => heatMap(device, map));
      }),
    );
  const choice = chooser(
    'shapes',
    'Case',
    names.map((name) => [name, tuned.has(name) ? `${name} (tuned)` : name]),
    show,
  );
  show();
  return [element('div', 'controls', choice), maps];
}

// Each soak: its speed, and beneath that the board's sensors, along one axis of time.

/**
 * @param {Soak} soak
 * @param {number} place
 */
function soakPanel({ name, seconds, panels, fall }, place) {
  const { unit, lines } = panels[place];
  const end = seconds[seconds.length - 1];
  const [step, along] = end > 3e4 ? [3600, 'hours'] : end > 400 ? [60, 'minutes'] : [1, 'seconds'];
  const earlier = panels.slice(0, place).flatMap((panel) => panel.lines).length;
  const datasets = lines.map(({ label, values }, index) => ({
    label,
    data: values.map((y, at) => ({ x: seconds[at] / step, y })),
    borderColor: colourOf(earlier + index),
    backgroundColor: colourOf(earlier + index),
    borderWidth: 2,
    pointRadius: seconds.length > 20 ? 0 : 2,
    clip: 8,
  }));
  const last = place === panels.length - 1;
  const marks = fall ? [{ x: fall / step, text: place === 0 ? 'falls' : '' }] : [];
  const options = {
    interaction: { mode: 'index', intersect: false },
    plugins: {
      legend: { position: 'top', align: 'end', labels: { padding: 4 } },
      tooltip: {
        callbacks: {
          title: (/** @type {any[]} */ [item]) => `After ${item.parsed.x.toFixed(1)} ${along}`,
          label: (/** @type {any} */ { dataset, parsed }) =>
            `${dataset.label}: ${parsed.y?.toFixed(unit === 'W' ? 2 : 0)}${unit.startsWith('%') ? '' : ' '}${unit}`,
        },
      },
    },
    scales: {
      x: {
        type: 'linear',
        min: 0,
        max: end / step,
        title: { display: last, text: `${along} under load` },
        ticks: { maxRotation: 0, includeBounds: false },
      },
      y: {
        title: { display: true, text: unit },
        beginAtZero: unit !== '°C',
        ticks: { maxTicksLimit: 7 },
        // One width for every panel, so that a moment is at one place in all of them.
        afterFit(/** @type {{width: number}} */ axis) {
          axis.width = 66;
        },
      },
    },
  };
  const drawn = plot(
    { type: 'line', data: { datasets }, options, plugins: [markPainter(marks)] },
    `Soak of ${name}, ${unit}`,
  );
  drawn.style.height = `${(place === 0 ? 200 : 130) + (last ? 24 : 0)}px`;
  return drawn;
}

/** @param {Device[]} devices */
function soakCharts(devices) {
  const cards = devices.flatMap((device) =>
    device.soaks.map((soak) => {
      const title = `${soak.name}: ${device.title}`;
      const run = device.runs[soak.run];
      const made = card(
        title,
        `${runTitle(device, soak.run)} · ${run.driver}`,
        element('div', 'answer', sentence(soak.text), ` ${soak.notes.join(' ')}`),
        ...soak.panels.map((_, place) => soakPanel(soak, place)),
      );
      return linked(made, `soak ${title} ${soak.run}`);
    }),
  );
  return cards.length > 0 ? [element('div', 'grid', ...cards)] : [];
}

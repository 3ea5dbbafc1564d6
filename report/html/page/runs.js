// Every run's circumstances.

/** @param {Device} device */
function runsCard(device) {
  const { runs } = device;
  const facts = element('div', '');
  const show = () => {
    const number = Number(choice.value) - 1;
    const run = runs[number];
    facts.replaceChildren(
      bullets([
        runTitle(device, number),
        `Device: ${run.device}`,
        `Driver: ${run.driver}`,
        `Board: ${run.board.join('; ')}`,
        `Quirks: ${run.quirks.join(', ') || 'none'}`,
        `Written to ${run.file} by malibench ${run.version}`,
        ...run.warnings,
        ...run.problems,
      ]),
    );
  };
  /** @type {[string, string][]} */
  const choices = runs.map((run, number) => [
    String(number + 1),
    `${runTitle(device, number)}${run.problems.length > 0 ? ' (has problems)' : ''}`,
  ]);
  const choice = chooser(`run ${device.title}`, 'Run', choices.reverse(), show);
  show();
  const made = card(device.title, `${counted(runs.length, 'run')}.`, choice, facts);
  made.id = idOf(`runs ${device.title}`);
  // Paper has no list to choose from, and its tags need their key.
  if (onPaper()) {
    const used = runsOf([...device.cases, ...device.soaks, ...device.maps]);
    const key = used.map((run) =>
      element('small', '', `${runTitle(device, run)}; ${runs[run].file}`),
    );
    made.append(element('div', 'key', ...key));
  }
  return made;
}

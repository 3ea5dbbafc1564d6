// Every run's circumstances.

/** @param {Device} device */
function runsCard(device) {
  const runs = [...device.runs].sort((a, b) => b.date.localeCompare(a.date));
  const facts = element('div', '');
  const show = () => {
    const run = runs[choice.selectedIndex];
    facts.replaceChildren(
      bullets([
        `Run: ${runName(run)}`,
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
  const choice = chooser(
    `run ${device.title}`,
    'Run',
    runs.map((run) => [
      `${run.date} ${run.file}`,
      `${runName(run)}${run.problems.length > 0 ? ' (has problems)' : ''}`,
    ]),
    show,
  );
  show();
  return card(device.title, `${counted(runs.length, 'run')}.`, choice, facts);
}

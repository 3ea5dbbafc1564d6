#include "cli/run_printer.h"

#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/destination.h"
#include "cli/commands.h"
#include "model/results/results_file.h"
#include "report/text/device_table_text.h"
#include "report/text/expectations.h"

namespace malibench {

void RunPrinter::Show(const FinishedRun& finished, const std::string& board) {
  const Run& run = finished.run;
  // Where --out has put the document on stdout, nothing else may go there.
  const bool printed = IsStandardOutput(finished.file);
  const bool is_saved = !finished.file.empty() && !IsStream(finished.file);
  if (!printed) outputs_.Add(board, json_ ? ResultsText(run) : finished.file.string());
  if (json_ || printed) {
    for (const std::string& line : DescribeExpectations(run).lines) Note(line);
  } else {
    PrintSummary(run, board, is_saved ? finished.file : "", every_case_);
  }
  if (is_saved) {
    NoteIfIncomplete(run, finished.file, board);
    Note("Saved " + finished.file.string());
  } else if (!run.complete) {
    Note("malibench: the run is incomplete" + run.StoppedText());
  }
}

void RunPrinter::Finish() const {
  const std::vector<std::string> texts = outputs_.All();
  if (json_) {
    const bool several = several_boards_ || texts.size() > 1;
    PrintExactly(several ? "[\n" + Join(texts, ",\n") + "]\n" : Join(texts, ""));
  } else if (texts.size() > 1) {
    const DeviceTable device_table = DeviceTableOfFiles(texts);
    if (!std::ranges::all_of(device_table.rows, &DeviceTableRow::IsEmpty))
      Print(AsText(DescribeDeviceTable(device_table)));
  }
}

}  // namespace malibench

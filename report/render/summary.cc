#include "report/render/summary.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "report/analysis/answers.h"

namespace malibench {
namespace {

// Each distinct remark once, under the number that the table gives it.
class Footnotes {
 public:
  std::string Mark(const std::vector<std::string>& remarks) {
    std::string marks;
    for (const std::string& remark : remarks) {
      if (std::ranges::find(remarks_, remark) == remarks_.end()) remarks_.push_back(remark);
      marks += Format("[{}]", std::ranges::find(remarks_, remark) - remarks_.begin() + 1);
    }
    return marks;
  }

  Section Notes() const {
    Section section{"Notes"};
    for (const std::string& remark : remarks_) {
      section.lines.push_back(Format("[{}] {}", section.lines.size() + 1, remark));
    }
    return section;
  }

 private:
  std::vector<std::string> remarks_;
};

// The cases that slowdowns are against, each under a letter.
class Baselines {
 public:
  std::string Mark(const std::string& name) {
    if (std::ranges::find(names_, name) == names_.end()) names_.push_back(name);
    return Letters(std::ranges::find(names_, name) - names_.begin());
  }

  std::string Key() const {
    std::vector<std::string> parts;
    parts.reserve(names_.size());
    for (const std::string& name : names_)
      parts.push_back(Format("({}) {}", Letters(parts.size()), name));
    return "Each slowdown is against the case that its letter names: " + Join(parts, ", ") + ".";
  }

  bool empty() const { return names_.empty(); }

 private:
  // "a" to "z", and then "aa" to "zz".
  static std::string Letters(size_t place) {
    std::string letters(place / 26 + 1, static_cast<char>('a' + place % 26));
    return letters;
  }

  std::vector<std::string> names_;
};

Row CaseRow(const Run& run, const Outcome& outcome, Footnotes& footnotes, Baselines& baselines) {
  if (const NotMeasured* missing = outcome.not_measured()) {
    const std::string marks = outcome.IsFault() ? "" : footnotes.Mark({missing->reason});
    return {outcome.name(), missing->StatusName(), "", "", "", "", "", "", "", "", marks};
  }
  const Measurement& measured = *outcome.measured();
  const auto rate = measured.Rate();
  const auto figure = [](double bytes_per_second) { return FormatFigure(bytes_per_second / 1e9); };
  const auto slowdown = run.Slowdown(measured);
  const auto peak = run.board.peak_bytes_per_second;
  const double index_rate =
      static_cast<double>(measured.index_bytes.value_or(0)) / measured.Time() * 1e9;
  const bool on_device = !measured.transfer && !measured.IsLaunchBound();
  return {
      outcome.name(),
      FormatTime(measured.Time()),
      FormatShare(measured.Spread()),
      rate ? figure(*rate) : "",
      measured.flops ? FormatFigure(static_cast<double>(*measured.flops) / measured.Time()) : "",
      measured.index_bytes ? figure(index_rate) : "",
      rate && peak && on_device ? Format("{:.0f}%", 100 * (*rate + index_rate) / *peak) : "",
      slowdown ? FormatRatio(*slowdown) + " " + baselines.Mark(measured.baseline) : "",
      measured.size ? FormatBytes(*measured.size) : "",
      measured.trials.empty() && measured.check.empty() ? "" : measured.ConfigText(),
      footnotes.Mark(measured.warnings) + footnotes.Mark(measured.notes)};
}

}  // namespace

Section Heading(const Run& run) {
  Section section{run.label.empty() ? run.Title() : run.label + ": " + run.device.Title(),
                  {run.driver.Title()}};
  if (const auto board = DescribeBoard(run.board); !board.empty()) {
    section.lines.push_back(Join(board, "; "));
  }
  for (const std::string& warning : run.warnings) section.lines.push_back("Warning: " + warning);
  return section;
}

std::vector<std::string> DescribeBoard(const BoardState& board) {
  std::vector<std::string> lines;
  if (board.model) lines.push_back(*board.model);
  if (board.kernel) lines.push_back("Linux " + *board.kernel);
  std::vector<ClockState> clocks = {board.gpu, board.memory};
  if (board.cpus.size() <= 3) clocks.insert(clocks.end(), board.cpus.begin(), board.cpus.end());
  for (const ClockState& clock : clocks) {
    if (!clock.mhz) continue;
    lines.push_back(Format("{} {:.0f}{} MHz{}", clock.name, *clock.mhz,
                           clock.max_mhz ? Format(" of {:.0f}", *clock.max_mhz) : "",
                           clock.governor ? " (" + *clock.governor + ")" : ""));
  }
  if (!board.gpu.mhz) lines.emplace_back("gpu clock unknown");
  const auto celsius = board.Celsius();
  lines.push_back(celsius ? Format("{:.0f} °C", *celsius) : "temperature unknown");
  if (board.gpu_watts) lines.push_back(Format("{:.3g} W", *board.gpu_watts));
  if (board.peak_bytes_per_second)
    lines.push_back("peak " + FormatRate(*board.peak_bytes_per_second));
  return lines;
}

std::vector<std::string> Problems(const Run& run) {
  std::vector<std::string> lines;
  if (!run.complete) {
    lines.push_back("The run is incomplete" + (run.stopped.empty() ? "." : ": " + run.stopped));
  }
  for (const Outcome& outcome : run.outcomes) {
    if (!outcome.IsFault()) continue;
    const NotMeasured& fault = *outcome.not_measured();
    const std::string text =
        Format("{}: {}: {}", outcome.name(),
               fault.status == NotMeasured::kFailed ? "failed" : "wrong result", fault.reason);
    // The compiler's log is the user's to act on, so it keeps its lines.
    for (const std::string& line :
         outcome.id.family() == "user" ? Split(text, '\n') : std::vector{text}) {
      if (!Trim(line).empty()) lines.push_back(line);
    }
  }
  return lines;
}

Document Summarise(const Run& run) {
  Footnotes footnotes;
  Baselines baselines;
  Section results{.heading = "Results, each from a checked output",
                  .lines = {"+index is the traffic of indices, on top of GB/s. A shape is "
                            "vector width x vectors per work-item x group size."},
                  .table = {{"case", ">time", ">noise", ">GB/s", ">GFLOP/s", ">+index", ">of peak",
                             ">slowdown", ">array", ">shape", ""}}};
  for (size_t i = 0; i < run.outcomes.size(); ++i) {
    if (i > 0 && run.outcomes[i].id.family() != run.outcomes[i - 1].id.family())
      results.table.emplace_back();
    results.table.push_back(CaseRow(run, run.outcomes[i], footnotes, baselines));
  }
  const auto is_users = [](const Outcome& outcome) {
    return outcome.measured() == nullptr || !outcome.measured()->check.empty();
  };
  if (std::ranges::all_of(run.outcomes, is_users)) results.lines.clear();
  Section notes = footnotes.Notes();
  if (!baselines.empty()) notes.lines.insert(notes.lines.begin(), baselines.Key());
  return {Heading(run),
          results,
          notes,
          {"Problems", Problems(run)},
          {"Open questions", OpenQuestions(run)},
          {"Findings", Findings(run)}};
}

}  // namespace malibench

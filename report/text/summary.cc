#include "report/text/summary.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"
#include "report/answers/answers.h"
#include "report/text/card.h"
#include "report/text/case_figures.h"
#include "report/text/endurance.h"
#include "report/text/launches.h"

namespace malibench {
namespace {

// Each distinct remark once, under the number that the table gives it.
class Footnotes {
 public:
  std::string Mark(const std::vector<std::string>& remarks) {
    std::string marks;
    for (const std::string& remark : remarks) {
      AddOnce(remarks_, remark);
      marks += Format("[{}]", IndexOf(remarks_, remark) + 1);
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
    AddOnce(names_, name);
    return Letters(IndexOf(names_, name));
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
    return {outcome.name(), NameOf(missing->status), "", "", "", "", "", "", "", "", "", marks};
  }
  const Measurement& measured = *outcome.measured();
  const CaseFigures figures = FiguresOf(run, outcome.name(), measured);
  const CaseFigure& slowdown = figures.slowdown;
  return {outcome.name(),
          figures.time.text,
          figures.noise.text,
          figures.rate.text,
          figures.operations.text,
          figures.latency.text,
          figures.index_rate.text,
          figures.share_of_peak.text,
          slowdown.value ? slowdown.text + " " + baselines.Mark(measured.baseline) : "",
          figures.size.text,
          figures.shape,
          footnotes.Mark(measured.warnings) + footnotes.Mark(measured.notes)};
}

struct Listing {
  std::vector<const Outcome*> outcomes;
  std::vector<std::string> lines;  // About those that are left out.
};

std::set<std::string> CurveCases(const Run& run) {
  std::set<std::string> names;
  for (const Trait& trait : run.report_spec.traits) {
    std::vector<std::string> tried;
    for (const TraitPoint& point : trait.points) {
      if (run.Find(point.name) != nullptr) tried.push_back(point.name);
    }
    if (tried.size() > 1 && trait.kind != Trait::kOwnKernel)
      names.insert(tried.begin(), tried.end());
  }
  for (const Chart& chart : run.report_spec.charts) {
    for (const LabelledCase& point : chart.points) {
      if (!chart.along.empty()) names.insert(point.name);
    }
  }
  return names;
}

// Whoever picks cases by name or by question, or asks for all, wants to see each.
bool IsOverview(const Selection& selection) {
  return selection.filter.empty() && selection.ask.empty() && selection.preset != "full";
}

// A point of a curve keeps its row for a fault, or for a warning that few others share.
Listing ListRows(const Run& run, bool brief) {
  constexpr size_t kCommon = 3;
  const std::set<std::string> on_curves = brief ? CurveCases(run) : std::set<std::string>();
  const auto warnings_of = [&](const std::string& name) {
    const Measurement* measured = run.Measured(name);
    return measured != nullptr ? measured->warnings : std::vector<std::string>();
  };
  std::map<std::string, size_t> counts;
  for (const std::string& name : on_curves) {
    for (const std::string& warning : warnings_of(name)) ++counts[warning];
  }
  const auto is_rare = [&](const std::string& warning) { return counts.at(warning) < kCommon; };
  Listing listing;
  for (const Outcome& outcome : run.outcomes) {
    if (outcome.IsFault() || !on_curves.contains(outcome.name()) ||
        std::ranges::any_of(warnings_of(outcome.name()), is_rare))
      listing.outcomes.push_back(&outcome);
  }
  if (listing.outcomes.size() == run.outcomes.size()) return listing;
  listing.lines = {
      Format("The answers below sum up {} more cases, which 'malibench show --every-case' lists.",
             run.outcomes.size() - listing.outcomes.size())};
  for (const auto& [warning, count] : counts) {
    if (count >= kCommon)
      listing.lines.push_back(Format("Warning for {} cases: {}", count, warning));
  }
  return listing;
}

Section CardSection(const Card& card) {
  Section section{.heading = "Portrait", .table = {{"of", "measured"}}};
  for (const Card::Fact& fact : card.facts) section.table.push_back({fact.label, fact.text});
  return section;
}

std::vector<std::string> NotOnCard(std::vector<std::string> lines, const Card& card) {
  for (const std::string& answer : card.answers) std::erase(lines, answer);
  return lines;
}

}  // namespace

Document FindingsByTopic(const Run& run) {
  Document sections;
  for (const Statement& statement : StatementsOf(run)) {
    if (statement.kind != Statement::kFinding) continue;
    auto section = std::ranges::find(sections, statement.topic, &Section::heading);
    if (section == sections.end()) section = sections.insert(section, {statement.topic});
    section->lines.push_back(statement.text);
  }
  return sections;
}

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
  if (board.cpus.size() <= 3) Append(clocks, board.cpus);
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

const char* StatusWords(NotMeasured::Status status) {
  if (status == NotMeasured::kUnsupported) return "unsupported";
  return status == NotMeasured::kFailed ? "failed" : "wrong result";
}

std::vector<std::string> Problems(const Run& run) {
  std::vector<std::string> lines;
  if (!run.complete) {
    lines.push_back("The run is incomplete" + run.StoppedText());
  }
  for (const Outcome& outcome : run.outcomes) {
    if (!outcome.IsFault()) continue;
    const NotMeasured& fault = *outcome.not_measured();
    const std::string text =
        Format("{}: {}: {}", outcome.name(), StatusWords(fault.status), fault.reason);
    // The compiler's log keeps its lines.
    for (const std::string& line : Split(text, '\n')) {
      if (!Trim(line).empty()) lines.push_back(line);
    }
  }
  return lines;
}

Document Summarise(const Run& run, bool every_case) {
  const bool has_shapes = std::ranges::any_of(run.outcomes, [&](const Outcome& outcome) {
    return outcome.measured() != nullptr && !outcome.measured()->HasNamedParameters() &&
           !run.IsLimit(outcome.name());
  });
  Footnotes footnotes;
  Baselines baselines;
  Section results{
      .heading = "Results, each from a checked output",
      .lines = {"A shape is vector width x vectors per work-item x group size."},
      .table = {{"case", ">time", ">noise", ">GB/s", has_shapes ? ">Gop/s" : ">GFLOP/s", ">ns/load",
                 ">+index", ">of peak", ">slowdown", ">array", ">shape", ""}}};
  const bool brief = !every_case && IsOverview(run.settings.selection);
  const auto [listed, about_others] = ListRows(run, brief);
  for (size_t i = 0; i < listed.size(); ++i) {
    if (about_others.empty() && i > 0 && listed[i]->id.family() != listed[i - 1]->id.family())
      results.table.emplace_back();
    results.table.push_back(CaseRow(run, *listed[i], footnotes, baselines));
  }
  if (std::ranges::any_of(listed, [](const Outcome* one) {
        return one->measured() != nullptr && one->measured()->work.index_bytes;
      }))
    results.lines[0] += " +index is the traffic of indices, on top of GB/s.";
  if (!has_shapes) results.lines.clear();
  Append(results.lines, about_others);
  const Card card = CardOf(run);
  Section notes = footnotes.Notes();
  if (!baselines.empty()) notes.lines.insert(notes.lines.begin(), baselines.Key());
  Document summary = {Heading(run),
                      results,
                      notes,
                      EnergySection(run),
                      {"Problems", Problems(run)},
                      {"Open questions", NotOnCard(OpenQuestions(run), card)}};
  for (const Outcome& outcome : run.outcomes) summary.push_back(LaunchShares(outcome));
  for (const Section& topic : FindingsByTopic(run))
    summary.push_back({topic.heading, NotOnCard(topic.lines, card)});
  summary.insert(summary.end(), {CardSection(card),
                                 {"For a port", card.answers},
                                 {"On the roofline", PlacementLines(run)},
                                 SoakSection(run)});
  return summary;
}

}  // namespace malibench

#include "report/render/tuning.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "report/render/summary.h"
#include "report/render/user_tuning.h"

namespace malibench {

namespace {

Section Tuning(const std::string& name, const Measurement& measured, const Configuration& shape,
               const Launch& launch) {
  constexpr double kTie = 0.01;
  constexpr size_t kTiesShown = 10;
  const auto rate = measured.Rate();
  Section section{name,
                  {Format("Best of {} shapes: width {}, {} per work-item, group {}: {}{}",
                          measured.trials.size(), shape.Integer(kWidth, 1),
                          shape.Integer(kItems, 1), GroupText(shape), FormatTime(measured.Time()),
                          rate ? ", " + FormatRate(*rate) : "")}};
  std::vector<Trial> ranked = measured.trials;
  std::ranges::sort(ranked, {}, &Trial::time);
  const double best = measured.TimeAt(shape).value_or(ranked[0].time);
  std::vector<std::string> ties;
  for (const Trial& other : ranked) {
    if (other.config != shape && other.time <= best * (1 + std::max(kTie, measured.noise))) {
      ties.push_back(other.config.Text());
    }
  }
  if (ties.size() > kTiesShown) {
    ties[kTiesShown] = Format("and {} more", ties.size() - kTiesShown);
    ties.resize(kTiesShown + 1);
  }
  section.lines.push_back("Tied with it: " + (ties.empty() ? "none" : Join(ties, ", ")));
  // What one writes first: an element to a work-item, in groups of 64.
  const Trial naive = std::ranges::min(ranked, {}, [](const Trial& tried) {
    const int64_t group = tried.config.Integer(kGroup, 1);
    return std::tuple(tried.config.Integer(kWidth, 1), tried.config.Integer(kItems, 1),
                      tried.config.values.contains(kGroupColumns), group != 64, group);
  });
  section.lines.push_back(Format("Gain over the naive shape, {}: {}", naive.config.Text(),
                                 FormatRatio(naive.time / best)));
  section.lines.push_back(LaunchAdvice(launch));
  return section;
}

}  // namespace

std::string LaunchAdvice(const Launch& launch) {
  return Format(
      "Build {}, after kernels/shape.cl, with \"{}\", and launch it with local size {{{}}}",
      launch.kernel, launch.build_options, fmt::join(launch.local_size, ", "));
}

Document DescribeTuning(const Run& run, const Outcome& outcome) {
  if (outcome.search) return DescribeSearch(run, outcome, *outcome.search);
  const Measurement* measured = outcome.measured();
  if (measured == nullptr || !measured->config || !measured->launch || measured->trials.empty())
    return {};
  Section section = Tuning(outcome.name(), *measured, *measured->config, *measured->launch);
  for (const std::string& warning : measured->warnings)
    section.lines.push_back("Warning: " + warning);
  return {section};
}

Document SummariseTuning(const Run& run) {
  Document document = {Heading(run)};
  for (const Outcome& outcome : run.outcomes) {
    if (run.IsLimit(outcome.name())) continue;
    const Document own = DescribeTuning(run, outcome);
    document.insert(document.end(), own.begin(), own.end());
    if (!own.empty() || outcome.IsFault()) continue;
    const Measurement* measured = outcome.measured();
    document.push_back({outcome.name(),
                        {measured != nullptr ? "One shape only: " + FormatTime(measured->Time())
                                             : "Unsupported: " + outcome.not_measured()->reason}});
  }
  document.push_back({"Problems", Problems(run)});
  return document;
}

ConfigurationCost CostOfConfiguration(const Outcome& outcome, const Configuration& config) {
  const Measurement& measured = *outcome.measured();
  const auto own = measured.config ? measured.TimeAt(*measured.config) : std::nullopt;
  if (const auto time = measured.TimeAt(config); time && own)
    return {*time / *own, FormatRatio(*time / *own)};
  if (outcome.search) {
    for (const Attempt& attempt : outcome.search->attempts) {
      if (attempt.config == config && attempt.fault)
        return {std::nullopt, StatusWords(attempt.fault->status)};
    }
  }
  return {std::nullopt, "not tried", false};
}

}  // namespace malibench

#include "report/answers/capture_verdict.h"

#include "base/format.h"
#include "base/lists.h"

namespace malibench {

const ProbeResult* ReplayOf(const Diagnosis& diagnosis) {
  const auto* probes = std::get_if<std::vector<ProbeResult>>(&diagnosis.results);
  if (!diagnosis.recorded_launch || probes == nullptr) return nullptr;
  return FindBy(*probes, true, [](const ProbeResult& probe) {
    return probe.name == kOptimisedProbe || probe.name == kFlushedProbe;
  });
}

void CaptureVerdict::Add(const Diagnosis& diagnosis) {
  if (!diagnosis.recorded_launch) return;
  ++launches_;
  with_oclgrind_faults_ += diagnosis.oclgrind && diagnosis.oclgrind->HasFault() ? 1 : 0;
  past_limits_ += diagnosis.target && !diagnosis.target->broken_limits.empty() ? 1 : 0;
  const ProbeResult* replay = ReplayOf(diagnosis);
  const auto named = [&](const std::string& detail) {
    return Named{diagnosis.user_case, *diagnosis.recorded_launch, FirstError(detail)};
  };
  if (replay == nullptr) return not_run_.push_back(named(""));
  if (replay->status != ProbeResult::Status::kPassed)
    (replay->fault == ProbeResult::Fault::kValues ? differing_ : not_run_)
        .push_back(named(replay->detail));
  if (!replay->non_finite.empty()) non_finite_.push_back(named(replay->non_finite));
  rounded_ += replay->rounding.empty() ? 0 : 1;
}

std::vector<std::string> CaptureVerdict::Sentences() const {
  std::vector<std::string> lines = {Format(
      "Of {} captured launches, {} gave the recorded output, {} differed only by rounding, {} "
      "differed by more, and {} could not be run.",
      launches_, launches_ - rounded_ - differing_.size() - not_run_.size(), rounded_,
      differing_.size(), not_run_.size())};
  if (!differing_.empty())
    lines.push_back(
        Format("The first whose output differs is launch {}, {}. The recording is one "
               "driver's output, so either device may be the wrong one, or the result may depend "
               "on the order of work-items.",
               differing_[0].launch, differing_[0].name));
  if (!non_finite_.empty())
    lines.push_back(Format("Launch {}, {}, is the first that {}.", non_finite_[0].launch,
                           non_finite_[0].name, non_finite_[0].detail));
  if (!not_run_.empty())
    lines.push_back(Format("The first that could not be run is launch {}, {}.", not_run_[0].launch,
                           not_run_[0].name));
  if (past_limits_ > 0)
    lines.push_back(Format("A limit of the Mali is broken by {} of them.", past_limits_));
  if (with_oclgrind_faults_ > 0)
    lines.push_back(Format("Oclgrind finds a fault in {} of them.", with_oclgrind_faults_));
  return lines;
}

Json CaptureVerdict::AsJson() const {
  const auto first = [](const std::vector<Named>& all) {
    return all.empty() ? Json() : Json(all[0].name);
  };
  return {{"first_to_differ", first(differing_)},
          {"first_non_finite", first(non_finite_)},
          {"verdict", Sentences()}};
}

}  // namespace malibench

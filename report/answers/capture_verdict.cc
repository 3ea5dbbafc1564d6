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

void NonFiniteTrace::Add(uint64_t launch, const std::string& name, const std::string& made,
                         const std::string& input) {
  if (first_maker_) return;
  if (!made.empty()) {
    first_maker_ = name;
    sentences_.push_back(
        Format("Launch {}, {}, is the first of those captured that {}.", launch, name, made));
  } else if (!input.empty() && sentences_.empty()) {
    sentences_.push_back(
        Format("Launch {}, {}, is given a NaN or an infinity in {}. It came from the host, from "
               "memory that was never set, or from a launch that was not captured, such as a "
               "repeat of an earlier one.",
               launch, name, input));
  }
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
  non_finite_.Add(*diagnosis.recorded_launch, diagnosis.user_case, replay->non_finite,
                  replay->non_finite_input);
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
  Append(lines, non_finite_.Sentences());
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
  const auto& maker = non_finite_.first_maker();
  return {{"first_to_differ", differing_.empty() ? Json() : Json(differing_[0].name)},
          {"first_non_finite", maker ? Json(*maker) : Json()},
          {"verdict", Sentences()}};
}

}  // namespace malibench

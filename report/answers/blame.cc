#include "report/answers/blame.h"

#include <algorithm>
#include <optional>

#include "base/format.h"
#include "base/lists.h"

namespace malibench {
namespace {

constexpr const char* kWeakestCheck =
    "That is the weakest check, which a kernel that is always wrong would pass. Add 'expect' or a "
    "[reference] to show that it is right.";

std::vector<std::string> LimitsVerdict(const TargetReport& target) {
  if (!target.broken_limits.empty())
    return {Format("It breaks a limit of a {}, and will not run there.", target.model)};
  if (!target.doubts.empty())
    return {Format("It may break a limit of a {}: see what is in doubt.", target.model)};
  return {};
}

// Under --for, where the outputs are checked once or twice on the desk.
std::vector<std::string> TargetVerdict(const Diagnosis& diagnosis,
                                       const std::vector<ProbeResult>& probes) {
  const char* against = CheckedAgainst(diagnosis.check);
  std::vector<std::string> lines = LimitsVerdict(diagnosis.target.value());
  if (probes.empty()) {
    lines.emplace_back("Its outputs were not checked.");
    return lines;
  }
  if (probes.back().status != ProbeResult::Status::kPassed) {
    lines.push_back(Format("It fails on this machine, so suspect the kernel, or {}.", against));
  } else if (probes.size() == 1) {
    lines.push_back(Format("On this machine it matches {}{}{}.", against,
                           probes[0].rounding.empty() ? "" : " but for rounding",
                           probes[0].name == kFlushedProbe ? ", even with denormals flushed" : ""));
    if (diagnosis.check == CheckKind::kConsistent) lines.emplace_back(kWeakestCheck);
  } else {
    lines.emplace_back(
        "It is right only while denormals are kept, unless it has a race. Mesa's driver always "
        "flushes them on a Mali. Arm's says that it keeps them, unless an option such as "
        "-cl-denorms-are-zero is given.");
  }
  if (!diagnosis.second_inputs_fault.empty())
    lines.push_back(Format("But {}.", diagnosis.second_inputs_fault));
  return lines;
}

std::vector<std::string> OutputsVerdict(const Diagnosis& diagnosis,
                                        const std::vector<ProbeResult>& probes) {
  using Fault = ProbeResult::Fault;
  const auto fault_of = [&](const std::string& name) -> std::optional<Fault> {
    const auto probe = std::ranges::find(probes, name, &ProbeResult::name);
    return probe == probes.end() ? std::nullopt : std::optional(probe->fault);
  };
  const auto optimised = fault_of(kOptimisedProbe);
  const auto unoptimised = fault_of(kUnoptimisedProbe);
  const auto desk = fault_of(std::string(kDeskProbePrefix) + kOptimisedProbe);
  const auto desk_unoptimised = fault_of(std::string(kDeskProbePrefix) + kUnoptimisedProbe);
  const bool right_on_desk = desk == Fault::kNone && desk_unoptimised == Fault::kNone;
  const char* against = CheckedAgainst(diagnosis.check);
  const char* unless =
      "unless the kernel has a race or undefined behaviour that Oclgrind has not shown";

  if (diagnosis.recorded_launch && optimised == Fault::kNone)
    return {probes[0].rounding.empty() ? "It gives the recorded output."
                                       : "It differs from the recorded output only by rounding."};
  if (diagnosis.recorded_launch && optimised == Fault::kValues && unoptimised != Fault::kNone)
    return {
        "It differs from the recorded output by more than rounding, with and without "
        "optimisation."};
  if (optimised == Fault::kNone && unoptimised == Fault::kNone) {
    if (fault_of(kAgreementProbe) == Fault::kValues && diagnosis.check != CheckKind::kExpected) {
      return {
          Format("The two devices disagree, and {} cannot say which is right. If they differ only "
                 "by rounding, raise the "
                 "tolerance. Otherwise give the output an 'expect' or an 'expect_file'.",
                 against)};
    }
    std::vector<std::string> lines = {
        diagnosis.check == CheckKind::kConsistent
            ? Format("The kernel gives the same with and without optimisation. {}", kWeakestCheck)
            : Format("The kernel matches {}, with and without optimisation.", against)};
    if (!diagnosis.second_inputs_fault.empty())
      lines.push_back(Format("But {}.", diagnosis.second_inputs_fault));
    if (desk && !right_on_desk)
      lines.emplace_back("It fails on this machine, though not on the board.");
    return lines;
  }
  if (unoptimised == Fault::kNone) {
    if (desk == Fault::kValues)
      return {
          "Only the optimised builds are wrong, on both devices, so suspect the kernel: a race, "
          "undefined behaviour, or too tight a tolerance."};
    return {
        Format("Only the optimised build fails, so suspect the driver's optimiser, {}. If the "
               "values differ only by rounding, raise the tolerance.",
               unless)};
  }
  if (optimised == Fault::kNone)
    return {
        "Only the unoptimised build fails. It may need more registers than the device has, or the "
        "kernel may have a race or undefined behaviour."};
  if (right_on_desk)
    return {
        Format("It fails on the board and passes on this machine, so suspect the board's driver or "
               "its limits, {}.",
               unless)};
  if (optimised == Fault::kError)
    return {desk ? "It runs on neither device, so suspect the kernel or its manifest."
                 : "It could not be run and checked; the details say why."};
  if (desk)
    return {Format(
        "It is wrong on both devices, with and without optimisation, so suspect the kernel, or {}.",
        against)};
  return {
      Format("It is wrong with and without optimisation, so suspect the kernel, or {}. Another "
             "device would tell more.",
             against)};
}

}  // namespace

std::vector<std::string> KernelVerdict(const Diagnosis& diagnosis,
                                       const std::vector<ProbeResult>& probes) {
  std::vector<std::string> lines =
      diagnosis.target ? TargetVerdict(diagnosis, probes) : OutputsVerdict(diagnosis, probes);
  const OclgrindReport report = diagnosis.oclgrind.value_or(OclgrindReport());
  if (report.HasFault()) {
    const bool is_right = !Has(probes, ProbeResult::Status::kFailed, &ProbeResult::status);
    // With a fault in the kernel, nothing can be said against the driver.
    if (!is_right) lines = LimitsVerdict(diagnosis.target.value_or(TargetReport()));
    lines.emplace_back(is_right && !probes.empty()
                           ? "But Oclgrind finds a fault in it, so it may go wrong on another "
                             "device, or in another run."
                           : "Oclgrind finds a fault in the kernel, so mend that first.");
  }
  const bool skipped_oclgrind = !report.not_checked.empty() && report.launches_run == 0;
  if (skipped_oclgrind)
    lines.emplace_back("Races, stray accesses and unset values were not checked.");
  if ((!skipped_oclgrind && !report.not_checked.empty()) ||
      (diagnosis.target && !diagnosis.target->not_checked.empty()))
    lines.emplace_back("The result lists all that was not checked.");
  return lines;
}

}  // namespace malibench

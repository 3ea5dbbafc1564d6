#include "report/answers/blame.h"

#include <algorithm>
#include <optional>

#include "base/format.h"

namespace malibench {

std::vector<std::string> KernelVerdict(const Diagnosis& diagnosis,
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
      "unless the kernel has a race or undefined behaviour, which Oclgrind can show";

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
            ? "The kernel gives the same with and without optimisation. That is the weakest check: "
              "add 'expect' or a [reference] to show that it is right."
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

}  // namespace malibench

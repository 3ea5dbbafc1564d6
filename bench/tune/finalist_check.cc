#include "bench/tune/finalist_check.h"

#include "base/format.h"
#include "bench/oclgrind/faults.h"
#include "bench/oclgrind/oclgrind.h"

namespace malibench {
namespace {

constexpr double kWinnerSeconds = 2;
constexpr double kRunnerUpSeconds = 0.5;
constexpr double kAllRunnersUpSeconds = 6;

}  // namespace

const OclgrindReport& FinalistCheck::ReportOf(Simulator& simulator, const Configuration& config,
                                              double seconds) {
  // A runner-up that has become the winner gets the winner's time.
  if (!reports_.contains(config) || (seconds_[config] < seconds && !reports_[config].HasFault())) {
    seconds_[config] = seconds;
    ShowOclgrindStatus(config.values.empty() ? case_.name() : config.Text());
    reports_[config] = CheckWithOclgrind(simulator, &device_, case_, config, seconds);
  }
  return reports_.at(config);
}

std::map<Configuration, NotMeasured> FinalistCheck::Faulty(
    const Configuration& winner, const std::vector<Configuration>& finalists) {
  // It ends with this call, so that it takes nothing from a later timing.
  Simulator simulator(settings_);
  ReportOf(simulator, winner, kWinnerSeconds);
  const Stopwatch since;
  std::map<Configuration, NotMeasured> faulty;
  for (const Configuration& config : finalists) {
    const bool is_default = config == case_.space.seeds[0];
    if (!reports_.contains(config) && (is_default || since.Seconds() > kAllRunnersUpSeconds))
      continue;
    for (const KernelFault& fault : ReportOf(simulator, config, kRunnerUpSeconds).faults) {
      if (fault.meant ||
          IsAmong(fault, ReportOf(simulator, case_.space.seeds[0], kWinnerSeconds).faults))
        continue;
      faulty.try_emplace(
          config, NotMeasured{NotMeasured::kWrongResult,
                              "Oclgrind finds a fault that the default lacks: " + fault.text});
    }
  }
  return faulty;
}

void FinalistCheck::Mark(Measurement& winner) const {
  const OclgrindReport& report = winner.oclgrind.emplace(reports_.at(winner.config.value()));
  const bool is_default = winner.config == case_.space.seeds[0];
  for (const KernelFault& fault : report.faults) {
    if (!fault.meant)
      winner.warnings.push_back(Format("Oclgrind finds a fault{}: {}",
                                       is_default ? "" : ", which the default has too",
                                       fault.text));
  }
  if (report.launches_run > 0 && !report.HasFault())
    winner.notes.push_back("Oclgrind found no fault. " + report.Coverage());
  for (const std::string& gap : report.not_checked) winner.notes.push_back("not checked: " + gap);
}

}  // namespace malibench

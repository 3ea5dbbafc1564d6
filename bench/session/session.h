// One device on one machine. It starts a new worker whenever the last one cannot be trusted.
#pragma once

#include <string>

#include "base/lists.h"
#include "bench/transport/machine.h"
#include "kernels/catalogue.h"
#include "model/device/discovery.h"

namespace malibench {

// Starting a driver is no part of a case, but a hang there must not take long either.
double DiscoveryTimeout(const Settings& settings);

class Session {
 public:
  Session(Machine& machine, FoundDevice device, Settings settings)
      : machine_(machine), device_(std::move(device)), settings_(std::move(settings)) {}

  // Throws NoDeviceError if the device cannot be opened at all, and WorkerDied from then on.
  template <typename Asked>
  typename Asked::Reply Ask(const Asked& request, std::optional<double> timeout_seconds = {}) {
    return std::get<ReplyTo<Asked>>(Call({request, timeout_seconds.value_or(settings_.timeout)}))
        .value;
  }

  // For what must be known before any work can start. A worker's death throws NoDeviceError.
  template <typename Asked>
  typename Asked::Reply Require(const Asked& request, double timeout_seconds) {
    return std::get<ReplyTo<Asked>>(CallOrGiveUp({request, timeout_seconds})).value;
  }

  const DeviceInfo& device() const { return device_.device; }

  // Throws InputError if the user's manifest does not suit the device, or its own kernels.
  void Validate();

  // Begins a run.
  Survey TakeSurvey();

  // The selected cases, and the limits that they are held to.
  const Cases& cases() const { return cases_; }
  const Case& CaseNamed(const std::string& name) const {
    return *FindBy(cases_, name, &Case::name);
  }

  // A worker's death becomes the outcome of the trial that was at work.
  TrialResults Measure(TrialSet set, std::optional<double> timeout_seconds = {});

  // On the machine's other cores, if it has some. Later workers then need not build their programs.
  // With no trials, they build from source again. It sets the request's number of builders.
  void BuildAhead(BuildAheadRequest request, std::optional<double> timeout_seconds = {});
  uint32_t builders() const { return builders_; }

  // The next request gets a fresh worker.
  void Renew() { open_ = false; }
  // How many sets of trials the worker that would take the next has had.
  size_t sets_served() const { return open_ ? sets_served_ : 0; }

  // How many sets of trials have ended in a crash or a hang.
  size_t deaths() const { return deaths_; }

  // Each new worker is told this.
  CheckState& CheckStateOf(const std::string& name) { return check_states_[name]; }

 private:
  void Open();
  bool ExcludeCrashingProgram(const Case& bench_case, const std::string& program);
  AnyReply Call(const TimedRequest& timed);
  AnyReply CallOrGiveUp(const TimedRequest& timed);

  Machine& machine_;
  FoundDevice device_;
  Settings settings_;
  Cases cases_ = SelectWithLimits(settings_.selection);
  CheckStates check_states_;
  std::vector<std::string> crashing_programs_;
  uint32_t builders_ = 0;
  size_t sets_served_ = 0;
  size_t deaths_ = 0;
  bool placed_ = false;
  bool open_ = false;
  bool ever_open_ = false;
};

}  // namespace malibench

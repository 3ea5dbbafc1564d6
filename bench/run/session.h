// One device on one machine. It starts a new worker whenever the last one cannot be trusted.
#pragma once

#include <string>

#include "bench/remote/machine.h"
#include "model/discovery.h"
#include "model/run.h"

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

  // Throws InputError if the user's manifest does not suit the device, or its own kernels.
  void Vet();

  // Builds ahead on the machine's other cores, if it has some.
  void Prebuild();

  // The next request gets a fresh worker.
  void Renew() { open_ = false; }

  // Each new worker is told these.
  CheckFindings& findings() { return findings_; }

 private:
  void Open();
  AnyReply Call(const TimedRequest& timed);
  AnyReply CallOrGiveUp(const TimedRequest& timed);

  Machine& machine_;
  FoundDevice device_;
  Settings settings_;
  CheckFindings findings_;
  bool placed_ = false;
  bool open_ = false;
  bool ever_open_ = false;
};

}  // namespace malibench

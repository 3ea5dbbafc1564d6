// One device on one machine. It starts a new worker whenever the last one cannot be trusted.
#pragma once

#include <string>

#include "bench/remote/machine.h"
#include "model/discovery.h"
#include "model/results.h"

namespace malibench {

// A board's replies are untrusted: one that does not convert ends the connection.
template <typename Reply>
Reply ReplyAs(const Json& json) {
  try {
    return json.get<Reply>();
  } catch (const std::exception& error) {
    throw ConnectionLost(std::string("a worker sent a reply that cannot be read: ") + error.what());
  }
}

class Session {
 public:
  Session(Machine& machine, FoundDevice device, Settings settings)
      : machine_(machine), device_(std::move(device)), settings_(std::move(settings)) {}

  // Throws NoDeviceError if the device cannot be opened at all, and WorkerDied from then on.
  Json Ask(const Json& request);

  // The next request gets a fresh worker.
  void Renew() { open_ = false; }

 private:
  void Open();

  Machine& machine_;
  FoundDevice device_;
  Settings settings_;
  bool open_ = false;
  bool ever_open_ = false;
};

// Starting a driver is no part of a case, but a hang there must not take long either.
double DiscoveryTimeout(const Settings& settings);

}  // namespace malibench

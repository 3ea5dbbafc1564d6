// The real clock and sensors around a device.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <thread>
#include <utility>

#include "base/units.h"
#include "bench/measure/rig.h"
#include "bench/measure/timer.h"

namespace malibench {

// Hears which seat is at work, so that another process can tell whose fault a crash is.
using FocusListener = std::function<void(size_t seat)>;

class DeviceWorld : public Surroundings {
 public:
  DeviceWorld(Device& device, FocusListener listener)
      : device_(device), listener_(std::move(listener)) {}

  double Now() override { return since_.Seconds(); }
  void Sleep(double seconds) override {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
  }
  BoardState Sense() override { return ReadBoardState(device_.profile().behaviour); }
  bool EventsHold() override { return timer().TestAgain(); }
  void Focus(size_t seat) override { listener_(seat_ = seat); }

  size_t seat() const { return seat_; }
  // Tested on first use, so that a driver that cannot run it fails a case and not the whole run.
  Timer& timer() { return timer_ ? *timer_ : timer_.emplace(device_); }

 private:
  Device& device_;
  FocusListener listener_;
  Stopwatch since_;
  size_t seat_ = 0;
  std::optional<Timer> timer_;
};

}  // namespace malibench

// Trials of a user's kernel. Its arrays and what it must give are kept from one trial to the next.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/measure/device_work.h"
#include "bench/measure/device_world.h"
#include "bench/measure/method.h"
#include "model/settings.h"
#include "model/sitting.h"

namespace malibench {

class Tryouts {
 public:
  Tryouts(Device& device, const Settings& settings, DeviceWorld& world, Method& method)
      : device_(device), settings_(settings), world_(world), method_(method) {}

  // An outcome for each configuration, with contrasts that name the others by their places. After a
  // fault the list ends with the configuration at fault, and says nothing of those before it.
  std::vector<Outcome> Hold(const Case& known, const Contest& contest);
  void Release() { work_.reset(); }

 private:
  std::vector<Outcome> HoldOrThrow(const Case& known, const Contest& contest);

  Device& device_;
  const Settings& settings_;
  DeviceWorld& world_;
  Method& method_;
  std::optional<DeviceWork> work_;
};

// Throws InputError if the manifest does not suit the device's memory, or its kernels' signatures.
void VetUserCase(Device& device, const Sizing& sizing, const Case& known);

}  // namespace malibench

#include "bench/measure/driver_probes.h"

#include "base/format.h"
#include "bench/measure/timer.h"
#include "kernels/probes/probes.h"

namespace malibench {
namespace {

constexpr const char* kTimerProbe = "timer";

struct Probe {
  std::string name;
  Plan plan;
  std::string options;
};

std::vector<Probe> Probes() {
  std::vector<Probe> probes = {{"printf/hello", PrintHello()}, {"printf/formats", PrintFormats()}};
  for (const Storage storage : {Storage::kBuffer, Storage::kImage}) {
    for (const bool optimised : {true, false}) {
      // A printf can change what the optimiser does, so stored values get a build without one.
      for (const bool print : {false, true}) {
        probes.push_back(
            {Format("row-branch/{}/{}/{}", storage == Storage::kImage ? "image" : "buffer",
                    optimised ? "optimised" : "unoptimised", print ? "printed" : "stored"),
             RowBranch(storage, print), optimised ? "" : " -cl-opt-disable"});
      }
    }
  }
  probes.insert(probes.end(), {{kTimerProbe, Spin(1000)},
                               {"global-offset", GlobalOffset()},
                               {"map/alloc-host-ptr", MapRoundTrip(Storage::kAllocHostPtr)},
                               {"map/use-host-ptr", MapRoundTrip(Storage::kUseHostPtr)}});
  return probes;
}

}  // namespace

std::vector<std::string> ProbeNames() {
  std::vector<std::string> names;
  for (const Probe& probe : Probes()) names.push_back(probe.name);
  return names;
}

ProbeResult RunProbe(Device& device, const std::string& name) {
  using Status = ProbeResult::Status;
  using Fault = ProbeResult::Fault;
  const std::vector<Probe> probes = Probes();
  const Probe& probe = probes.at(std::ranges::find(probes, name, &Probe::name) - probes.begin());
  try {
    Executor(device, probe.plan, probe.options).Check(ProbeShape());
    if (name == kTimerProbe) {
      const TimerVerdict timer = Timer(device).verdict();
      return {name, timer.trusted ? Status::kPassed : Status::kFailed,
              timer.trusted ? Fault::kNone : Fault::kTimer, timer.detail};
    }
    const bool prints = !probe.plan.expected_text.empty();
    return {name, Status::kPassed, Fault::kNone,
            prints ? Format("arrived by {}", device.output().Route()) : ""};
  } catch (const WrongText& wrong) {
    return {name, Status::kFailed, Fault::kPrintf, wrong.what()};
  } catch (const WrongResult& wrong) {
    return {name, Status::kFailed, Fault::kValues, wrong.what()};
  } catch (const Unsupported& lack) {
    return {name, Status::kUnsupported, Fault::kNone, lack.what()};
  } catch (const std::exception& error) {
    return {name, Status::kFailed, Fault::kError, error.what()};
  }
}

}  // namespace malibench

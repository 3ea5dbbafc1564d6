#include "bench/worker/driver_probes.h"

#include "base/format.h"
#include "base/lists.h"
#include "bench/execute/timer.h"
#include "kernels/probes/probes.h"

namespace malibench {
ProbeResult RunProbe(Device& device, const std::string& name) {
  using Status = ProbeResult::Status;
  using Fault = ProbeResult::Fault;
  const std::vector<Probe> probes = Probes();
  const Probe& probe = probes.at(IndexOf(probes, name, &Probe::name));
  try {
    Executor(device, probe.plan, probe.options).Check(ProbeShape());
    if (name == kTimerProbe) {
      const TimerVerdict timer = Timer(device).verdict();
      return {name, timer.trusted ? Status::kPassed : Status::kFailed,
              timer.trusted ? Fault::kNone : Fault::kTimer, timer.detail};
    }
    const bool prints = !probe.plan.verification.expected_text.empty();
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

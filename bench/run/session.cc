#include "bench/run/session.h"

#include "base/format.h"
#include "base/text.h"

namespace malibench {

double DiscoveryTimeout(const Settings& settings) {
  // A driver that hangs here should be given up on soon, but a long --timeout must still help.
  return std::clamp(settings.timeout, 5.0, std::max(30.0, settings.timeout / 10));
}

void Session::Open() {
  // A rest must not pass for a hang. A soak allows for its own.
  if (!settings_.soak_seconds)
    settings_.cool_down = std::min(settings_.cool_down, settings_.timeout / 2);
  if (auto& manifest = settings_.selection.manifest; manifest && !std::exchange(placed_, true)) {
    for (InputFile& file : manifest->files) file.path = machine_.Place(file);
  }
  try {
    machine_.Ask(OpenRequest{device_.address, device_.device.name, settings_, findings_},
                 DiscoveryTimeout(settings_));
  } catch (const ConnectionLost&) {
    throw;
  } catch (const NoDeviceError& error) {
    if (ever_open_) throw WorkerDied(error.what());
    throw;
  } catch (const WorkerDied& death) {
    if (ever_open_) throw;
    throw NoDeviceError(Format("cannot open {}: {}.", device_.device.Title(), death.what()));
  }
  ever_open_ = true;
}

void Session::Vet() {
  if (!settings_.selection.manifest) return;
  try {
    Ask(VetRequest());
  } catch (const WorkerDied&) {
    return;  // The compiler's crash or hang will be the outcome of that configuration.
  }
}

void Session::Prebuild() {
  try {
    Ask(PrebuildRequest());
  } catch (const WorkerDied&) {
    return;  // The compiler's crash or hang will be the outcome of a case.
  }
}

AnyReply Session::Call(const TimedRequest& timed) {
  if (!std::exchange(open_, false)) Open();
  try {
    AnyReply reply = machine_.Call(timed);
    open_ = true;
    return reply;
  } catch (const WorkerDied& death) {
    if (!death.second_inputs_failed || findings_.second_inputs_failures >= 2) throw;
    // The first sentence has the fault. Any cure after it is for a fault that stops the run.
    const std::string why = OneLine(death.what());
    findings_ = {true, findings_.second_inputs_failures + 1,
                 Excerpt(why.substr(0, why.find(". ")), 400)};
    return Call(timed);
  }
}

AnyReply Session::CallOrGiveUp(const TimedRequest& timed) {
  try {
    return Call(timed);
  } catch (const WorkerDied& death) {
    throw NoDeviceError(Format("cannot use {}: {}.", device_.device.Title(), death.what()));
  }
}

}  // namespace malibench

#include "bench/remote/worker.h"

#include "base/format.h"
#include "base/text.h"
#include "bench/measure/benchmark_context.h"
#include "bench/measure/driver_probes.h"
#include "kernels/catalogue.h"
#include "platform/sensors/cpus_and_memory.h"
#include "platform/vendors/quirks.h"

namespace malibench {
namespace {

std::unique_ptr<Device> OpenDevice(const Json& request, const Settings& settings) {
  const std::string name = request.at("name");
  try {
    auto device =
        std::make_unique<Device>(request.at("address").get<DeviceAddress>(), settings.quirks);
    if (device->profile().info.name != name)
      throw std::runtime_error("another device has taken its place");
    return device;
  } catch (const std::runtime_error& error) {
    Discovery failure{.devices = {FoundDevice{}}, .problems = {name}};
    AddAdvice(failure);
    throw NoDeviceError(
        Format("cannot open {}: {}. {}", name, error.what(), Join(failure.advice, " ")));
  }
}

}  // namespace

Worker::Worker(const Json& open_request)
    : settings_(open_request.at("settings").get<Settings>()),
      device_(OpenDevice(open_request, settings_)),
      measurer_(*device_, settings_),
      cases_(Select(settings_.selection)) {}

Json Worker::Survey() {
  measurer_.sizing().CheckChosenSize(cases_, AvailableHostMemoryBytes());
  for (const Case& known : cases_) {
    try {
      measurer_.sizing().ParamsFor(known);
    } catch (const Unsupported&) {
      continue;  // That is the case's outcome, not the user's mistake.
    }
  }
  const BoardState board = ReadBoardState(device_->profile().behaviour);
  return {{"context", BenchmarkContext(board)}, {"board", board}};
}

Json Worker::Answer(const Json& request) {
  const std::string operation = request.at("op");
  if (operation == "survey") return Survey();
  if (operation == "probe") return RunProbe(*device_, request.at("name"));
  if (operation == "build") {
    if (build_jobs_.empty()) build_jobs_ = BuildJobs(settings_.selection);
    return RunBuild(*device_, build_jobs_.at(request.at("index")));
  }
  Choices choices;
  ReadField(request, "shape", choices.shape);
  ReadField(request, "work", choices.work);
  const auto known = std::ranges::find(cases_, request.at("name").get<std::string>(), &Case::name);
  return measurer_.Measure(cases_.at(known - cases_.begin()), choices);
}

}  // namespace malibench

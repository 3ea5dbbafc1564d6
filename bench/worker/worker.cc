#include "bench/worker/worker.h"

#include "base/format.h"
#include "base/text.h"
#include "bench/execute/validation.h"
#include "bench/timing/benchmark_context.h"
#include "bench/worker/driver_probes.h"
#include "bench/worker/kernel_check.h"
#include "bench/worker/programs.h"
#include "bench/worker/sampled_launch.h"
#include "kernels/catalogue.h"
#include "platform/opencl/discovery.h"
#include "platform/opencl/signature.h"

namespace malibench {
namespace {

std::unique_ptr<Device> OpenDevice(const OpenRequest& request, const ProgramCache& cache) {
  try {
    auto device = std::make_unique<Device>(request.address, request.settings.quirks, &cache);
    if (!request.name.empty() && device->profile().info.name != request.name)
      throw std::runtime_error("another device has taken its place");
    return device;
  } catch (const std::runtime_error& error) {
    if (request.name.empty()) throw NoDeviceError(error.what());
    Discovery failure{.devices = {FoundDevice{}}, .problems = {request.name}};
    AddAdvice(failure);
    throw NoDeviceError(
        Format("cannot open {}: {}. {}", request.name, error.what(), Join(failure.advice, " ")));
  }
}

}  // namespace

struct Worker::Handlers {
  Handlers(const OpenRequest& request, const ProgramCache& shared, const TrialListener& on_focus)
      : cache(shared),
        device(OpenDevice(request, cache)),
        rig(*device, request.settings, request.check_states, on_focus),
        measurer(rig, SelectWithLimits(request.settings.selection)) {}

  const ProgramCache& cache;
  std::unique_ptr<Device> device;
  DeviceRig rig;
  Measurer measurer;
  KernelCheck kernel_check;
  std::string arrays_before;
  std::optional<SampledLaunch> sample;

  // A reply that rests on half-written data would blame the kernel. Throws InputError.
  void RequireSameData() const {
    for (const Case& bench_case : measurer.cases()) {
      if (bench_case.require_same_data) bench_case.require_same_data();
    }
  }

  Survey Answer(const SurveyRequest& /*request*/) const {
    rig.sizing.CheckChosenSize(measurer.cases(), AvailableHostMemoryBytes());
    for (const Case& bench_case : measurer.cases()) {
      try {
        rig.sizing.ParamsFor(bench_case);
      } catch (const Unsupported&) {
        continue;  // That is the case's outcome, not the user's mistake.
      }
    }
    BoardState board = ReadBoardState(device->profile().behaviour);
    if (const auto meter = FindPowerMeter(device->profile())) board.power_rail = meter->rail;
    return {BenchmarkContext(board).get<Json::object_t>(), board, BuilderCount()};
  }
  ValidateRequest::Reply Answer(const ValidateRequest& /*request*/) const {
    for (const Case& bench_case : measurer.cases()) ValidateCase(*device, rig.sizing, bench_case);
    return {};
  }
  TrialResults Answer(const MeasureRequest& request) { return measurer.Measure(request.set); }
  double Answer(const BuildCostRequest& request) const {
    return BuildCost(*device, ProgramsOf(rig, measurer, request.trials));
  }
  BuildAheadRequest::Reply Answer(const BuildAheadRequest& request) const {
    const std::vector<ProgramBuild> programs = ProgramsOf(rig, measurer, request.trials);
    for (uint64_t i = cache.TakeNumber(); i < programs.size(); i = cache.TakeNumber()) {
      const ProgramBuild& program = programs[static_cast<size_t>(i)];
      device->BuildAhead(*program.kernel.program.source, program.options);
    }
    return {};
  }
  MakeArraysRequest::Reply Answer(const MakeArraysRequest& request) {
    measurer.MakeArrays(request.trials);
    return {};
  }
  ProbeResult Answer(const KernelCheckRequest& request) {
    return kernel_check.Run(*device, measurer.CaseOf({request.name}),
                            rig.CheckStateOf(request.name), request);
  }
  PieceRequest::Reply Answer(const PieceRequest& request) const {
    return {kernel_check.Piece(request.index)};
  }
  std::string Answer(const DifferenceRequest& request) const {
    return kernel_check.Difference(request.index, request.payload);
  }
  uint64_t Answer(const ArraysBeforeRequest& request) {
    arrays_before = ArraysBefore(*device, measurer.CaseOf({request.address.name}), request.address);
    return arrays_before.size();
  }
  PieceRequest::Reply Answer(const ArraysPieceRequest& request) const {
    return {arrays_before.substr(static_cast<size_t>(request.offset), ArraysPieceRequest::kBytes)};
  }
  SampleLayout Answer(const PrepareSampleRequest& request) {
    return sample.emplace(*device, measurer.CaseOf({request.address.name}), request).layout();
  }
  RunSampleRequest::Reply Answer(const RunSampleRequest& request) {
    sample.value().Run(request);
    return {};
  }
  ProbeResult Answer(const ProbeRequest& request) const { return RunProbe(*device, request.name); }
  BuildResult Answer(const BuildRequest& request) const {
    return BuildWithStatistics(*device, request.payload, request.options, request.kernel);
  }
  Signature Answer(const SignatureRequest& request) const {
    return WholeSignature(*device, request.payload, request.options, request.kernel);
  }
  template <typename Asked>
  typename Asked::Reply Answer(const Asked& /*request*/) const {
    throw std::logic_error(Format("'{}' is not for a worker", Asked::kName));
  }
};

Worker::Worker(const ProgramCache& cache, std::function<void(size_t)> on_focus)
    : cache_(cache), on_focus_(std::move(on_focus)) {}
Worker::~Worker() = default;

AnyReply Worker::Answer(const Request& request) {
  if (const auto* open = std::get_if<OpenRequest>(&request)) {
    opened_ = std::make_unique<Handlers>(*open, cache_, on_focus_);
    opened_->RequireSameData();
    return ReplyTo<OpenRequest>{};
  }
  if (!opened_) throw WorkerDied("no device is open");
  try {
    AnyReply reply = std::visit(
        [&]<typename Asked>(const Asked& asked) -> AnyReply {
          return ReplyTo<Asked>{opened_->Answer(asked)};
        },
        request);
    opened_->RequireSameData();
    return reply;
  } catch (const SecondInputsFailed& failure) {
    opened_->RequireSameData();
    WorkerDied death(failure.what(), static_cast<uint32_t>(opened_->rig.current_trial()));
    death.second_inputs_failed = true;
    throw std::move(death);
  }
}

}  // namespace malibench

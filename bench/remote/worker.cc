#include "bench/remote/worker.h"

#include "base/bytes.h"
#include "bench/measure/driver_probes.h"
#include "bench/measure/workbench.h"
#include "bench/remote/file_store.h"
#include "platform/opencl/discovery.h"
#include "platform/opencl/signature.h"
#include "platform/vendors/quirks.h"

namespace malibench {
namespace {

struct Handlers {
  std::unique_ptr<Workbench>& workbench;
  const FocusListener& on_focus;

  Workbench& Opened() const {
    if (!workbench) throw WorkerDied("no device is open");
    return *workbench;
  }

  Discovery operator()(const DiscoverRequest& request) const {
    CheckQuirkNames(request.quirks);
    return Discover(request.quirks, request.longest_silence);
  }
  OpenRequest::Reply operator()(const OpenRequest& request) const {
    workbench = std::make_unique<Workbench>(request.address, request.name, request.settings,
                                            request.findings, on_focus);
    return {};
  }
  Survey operator()(const SurveyRequest&) const { return Opened().TakeSurvey(); }
  std::vector<Outcome> operator()(const MeasureRequest& request) const {
    return Opened().Measure(request.sitting);
  }
  StretchReport operator()(const SoakRequest& request) const {
    return Opened().Soak(request.stretch);
  }
  VetRequest::Reply operator()(const VetRequest&) const {
    Opened().Vet();
    return {};
  }
  std::vector<Outcome> operator()(const ContestRequest& request) const {
    return Opened().Hold(request.contest, FromHex(request.binary));
  }
  uint32_t operator()(const BuildAheadRequest&) const {
    throw std::logic_error("a worker has no builders");
  }
  std::string operator()(const BinaryRequest& request) const {
    return ToHex(Opened().Binary(request.name, request.config));
  }
  PrebuildRequest::Reply operator()(const PrebuildRequest&) const {
    throw std::logic_error("a worker has no builders");
  }
  double operator()(const BuildCostRequest&) const { return Opened().Programs().Cost(); }
  std::vector<std::string> operator()(const BinariesRequest& request) const {
    auto binaries = Opened().Programs().Binaries(request.part, request.parts);
    for (std::string& binary : binaries) binary = ToHex(binary);
    return binaries;
  }
  OfferRequest::Reply operator()(OfferRequest request) const {
    for (std::string& binary : request.binaries) binary = FromHex(binary);
    Opened().Programs().Offer(request.binaries);
    return {};
  }
  std::string operator()(const StoreRequest& request) const { return Store(request); }
  ProbeResult operator()(const ExamineRequest& request) const {
    return Opened().Examine(request.optimised);
  }
  std::string operator()(const PieceRequest& request) const {
    return ToHex(Opened().examiner().Piece(request.index));
  }
  std::string operator()(const DifferenceRequest& request) const {
    return Opened().examiner().Difference(request.index, FromHex(request.theirs));
  }
  Signature operator()(const SignatureRequest& request) const {
    return WholeSignature(Opened().device(), request.source, request.options, request.kernel);
  }
  std::vector<std::string> operator()(const ListProbesRequest&) const { return ProbeNames(); }
  ProbeResult operator()(const ProbeRequest& request) const { return Opened().Probe(request.name); }
  std::vector<BuildResult> operator()(const ListBuildsRequest&) const {
    return Opened().PlannedBuilds();
  }
  BuildResult operator()(const BuildRequest& request) const {
    return Opened().Build(request.index);
  }
};

}  // namespace

Worker::Worker(std::function<void(size_t)> on_focus) : on_focus_(std::move(on_focus)) {}
Worker::~Worker() = default;

AnyReply Worker::Answer(const Request& request) {
  try {
    AnyReply reply = std::visit(
        [&]<typename Asked>(const Asked& asked) -> AnyReply {
          return ReplyTo<Asked>{Handlers{workbench_, on_focus_}(asked)};
        },
        request);
    // A reply that rests on half-written data would blame the kernel.
    if (workbench_) workbench_->RequireSameData();
    return reply;
  } catch (const SecondInputsFailed& failure) {
    workbench_->RequireSameData();
    WorkerDied death(failure.what());
    death.second_inputs_failed = true;
    throw std::move(death);
  }
}

}  // namespace malibench

#include "bench/remote/builders.h"
#include "bench/remote/machine.h"
#include "bench/remote/worker.h"
#include "bench/remote/worker_process.h"

namespace malibench {
namespace {

class ThisMachine : public Machine {
 public:
  explicit ThisMachine(std::function<void()> while_waiting)
      : while_waiting_(std::move(while_waiting)) {}

  AnyReply Call(const TimedRequest& timed) override {
    // Discovery starts processes of its own, and neither it nor storing loads a driver into this
    // one.
    if (std::holds_alternative<DiscoverRequest>(timed.request) ||
        std::holds_alternative<StoreRequest>(timed.request))
      return Worker().Answer(timed.request);
    if (std::holds_alternative<OpenRequest>(timed.request)) {
      worker_.emplace();
      open_ = timed;
      offered_ = false;
    }
    if (!worker_) throw WorkerDied("no device is open");
    if (const auto* ahead = std::get_if<BuildAheadRequest>(&timed.request)) {
      if (!builders_) builders_.emplace(open_, while_waiting_);
      builders_->Build(*ahead, timed.timeout_seconds);
      return ReplyTo<BuildAheadRequest>{builders_->count()};
    }
    if (std::holds_alternative<PrebuildRequest>(timed.request)) {
      Prebuild(timed.timeout_seconds);
      return ReplyTo<PrebuildRequest>{};
    }
    if (std::holds_alternative<MeasureRequest>(timed.request) && !offer_.binaries.empty() &&
        !std::exchange(offered_, true))
      AskWorker({offer_, timed.timeout_seconds});
    TimedRequest sent = timed;
    if (auto* request = std::get_if<ContestRequest>(&sent.request);
        request != nullptr && builders_) {
      if (!request->contest.configs.empty())
        request->binary = builders_->TakeBinary(request->contest.configs[0]);
      if (request->contest.is_final) builders_.reset();
    }
    // The next device needs builders and programs of its own.
    if (std::holds_alternative<SurveyRequest>(timed.request)) {
      builders_.reset();
      offer_ = {};
    }
    return AskWorker(sent);
  }

 private:
  AnyReply AskWorker(const TimedRequest& timed) {
    try {
      worker_->Send(timed);
      return worker_->Await(timed, while_waiting_);
    } catch (...) {
      worker_.reset();
      throw;
    }
  }

  void Prebuild(double timeout_seconds) {
    // Each builder must first start the driver, which is not worth it if that keeps its own cache.
    constexpr double kWorthwhileSeconds = 2.5;
    Builders builders(open_, while_waiting_);
    if (builders.count() == 0) return;
    const AnyReply cost = AskWorker({BuildCostRequest{}, timeout_seconds});
    if (std::get<ReplyTo<BuildCostRequest>>(cost).value >= kWorthwhileSeconds)
      offer_.binaries = builders.BuildSelection(timeout_seconds);
  }

  OfferRequest offer_;
  bool offered_ = false;
  std::function<void()> while_waiting_;
  std::optional<WorkerProcess> worker_;
  TimedRequest open_;
  std::optional<Builders> builders_;
};

}  // namespace

std::unique_ptr<Machine> LocalMachine(std::function<void()> while_waiting) {
  return std::make_unique<ThisMachine>(std::move(while_waiting));
}

}  // namespace malibench

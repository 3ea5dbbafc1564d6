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
    }
    if (!worker_) throw WorkerDied("no device is open");
    if (const auto* ahead = std::get_if<BuildAheadRequest>(&timed.request)) {
      if (!builders_) builders_.emplace(open_, while_waiting_);
      builders_->Build(*ahead, timed.timeout_seconds);
      return ReplyTo<BuildAheadRequest>{builders_->count()};
    }
    TimedRequest sent = timed;
    if (auto* request = std::get_if<ContestRequest>(&sent.request);
        request != nullptr && builders_) {
      if (!request->contest.configs.empty())
        request->binary = builders_->TakeBinary(request->contest.configs[0]);
      if (request->contest.is_final) builders_.reset();
    }
    // The next device's search needs builders of its own.
    if (std::holds_alternative<SurveyRequest>(timed.request)) builders_.reset();
    try {
      worker_->Send(sent);
      return worker_->Await(sent, while_waiting_);
    } catch (...) {
      worker_.reset();
      throw;
    }
  }

 private:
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

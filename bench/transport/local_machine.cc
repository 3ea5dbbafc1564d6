#include <algorithm>

#include "base/units.h"
#include "bench/transport/machine.h"
#include "bench/transport/program_process.h"
#include "bench/transport/worker_process.h"
#include "platform/opencl/discovery.h"
#include "platform/vendors/quirks.h"

namespace malibench {
namespace {

class ThisMachine : public Machine {
 public:
  explicit ThisMachine(std::function<void()> while_waiting)
      : while_waiting_(std::move(while_waiting)) {}

  AnyReply Call(const TimedRequest& timed) override {
    // Discovery starts processes of its own, and loads no driver into this one.
    if (const auto* discover = std::get_if<DiscoverRequest>(&timed.request)) {
      CheckQuirkNames(discover->quirks);
      return ReplyTo<DiscoverRequest>{
          Discover(discover->quirks, discover->longest_silence, discover->library)};
    }
    if (const auto* start = std::get_if<StartProgramRequest>(&timed.request))
      return ReplyTo<StartProgramRequest>{program_.emplace(*start).lasting_variables()};
    if (const auto* follow = std::get_if<FollowProgramRequest>(&timed.request))
      return ReplyTo<FollowProgramRequest>{program_.value().Follow(*follow)};
    if (const auto* record = std::get_if<RecordRequest>(&timed.request))
      return ReplyTo<RecordRequest>{{program_.value().ReadRecord(*record)}};
    if (std::holds_alternative<OpenRequest>(timed.request)) {
      worker_.emplace(cache_);
      open_ = timed;
    }
    if (!worker_) throw WorkerDied("no device is open");
    if (std::holds_alternative<SurveyRequest>(timed.request)) BuildAhead({}, 0);
    const auto* ahead = std::get_if<BuildAheadRequest>(&timed.request);
    const TimedRequest for_worker =
        ahead != nullptr ? TimedRequest{MakeArraysRequest{ahead->first}, timed.timeout_seconds}
                         : timed;
    try {
      worker_->Send(for_worker);
      if (ahead != nullptr) BuildAhead(*ahead, timed.timeout_seconds);
      AnyReply reply = worker_->Await(for_worker, while_waiting_);
      if (ahead != nullptr) reply = ReplyTo<BuildAheadRequest>{};
      return reply;
    } catch (...) {
      worker_.reset();
      throw;
    }
  }

 private:
  // In processes, since some compilers hold a lock against other threads. Nothing is timed
  // meanwhile.
  void BuildAhead(const BuildAheadRequest& request, double timeout_seconds) {
    cache_.Clear();
    const TimedRequest build{request, timeout_seconds};
    std::vector<uint32_t> opening;
    for (uint32_t i = 0; i < request.builders; ++i) {
      const auto [builder, is_new] = builders_.try_emplace(i, cache_);
      builder->second.Send(is_new ? open_ : build);
      if (is_new) opening.push_back(i);
    }
    // A driver may open them one at a time, so each starts as soon as it can.
    const Stopwatch since_opening;
    for (const uint32_t i : opening) {
      if (AwaitBuilder(i, open_, since_opening)) builders_.at(i).Send(build);
    }
    const Stopwatch since_building;
    for (uint32_t i = 0; i < request.builders; ++i) {
      if (builders_.contains(i)) AwaitBuilder(i, build, since_building);
    }
    if (request.more_to_come) return;
    // A driver may take a while over each process's end, so they all end at once.
    for (auto& builder : builders_) builder.second.Kill();
    builders_.clear();
  }

  // One that crashes or hangs is dropped, and its program left for its trial to find out.
  bool AwaitBuilder(uint32_t i, TimedRequest request, const Stopwatch& since) {
    request.timeout_seconds = std::max(0.5, request.timeout_seconds - since.Seconds());
    try {
      builders_.at(i).Await(request, while_waiting_);
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error&) {
      builders_.erase(i);
    }
    return builders_.contains(i);
  }

  std::function<void()> while_waiting_;
  ProgramCache cache_;
  TimedRequest open_;
  std::optional<ProgramProcess> program_;
  std::optional<WorkerProcess> worker_;
  std::map<uint32_t, WorkerProcess> builders_;
};

}  // namespace

std::unique_ptr<Machine> LocalMachine(std::function<void()> while_waiting) {
  return std::make_unique<ThisMachine>(std::move(while_waiting));
}

}  // namespace malibench

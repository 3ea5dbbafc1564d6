#include "base/format.h"
#include "bench/remote/deploy.h"
#include "bench/remote/file_store.h"
#include "bench/remote/machine.h"

namespace malibench {
namespace {

class Board : public Machine {
 public:
  Board(std::unique_ptr<Transport> transport, std::string name)
      : transport_(std::move(transport)), name_(std::move(name)) {
    StartAgent(*transport_, name_);
  }

  std::string Place(const InputFile& file) override { return Upload(*this, file); }

  AnyReply Call(const TimedRequest& timed) override {
    constexpr double kHeartbeat = 2;
    // The agent keeps the time-out. This one is for an agent that has itself stopped; discovery may
    // wait for several drivers in turn.
    size_t waits = std::holds_alternative<DiscoverRequest>(timed.request) ? 5 : 1;
    if (const auto* measure = std::get_if<MeasureRequest>(&timed.request))
      waits = measure->sitting.entrants.size();
    if (const auto* request = std::get_if<ContestRequest>(&timed.request))
      waits += request->contest.configs.size();
    if (std::holds_alternative<BuildAheadRequest>(timed.request)) waits = 2;
    const double patience = 30 + timed.timeout_seconds * static_cast<double>(waits);
    transport_->Send(EncodeRequest(timed) + "\n");
    for (const Stopwatch stopwatch; stopwatch.Seconds() < patience; transport_->Send("\n")) {
      if (const auto line = transport_->Receive(kHeartbeat))
        return DecodeReply(timed.request, *line, name_);
    }
    throw ConnectionLost(Format("{} has stopped answering.", name_));
  }

 private:
  std::unique_ptr<Transport> transport_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Machine> RemoteMachine(std::unique_ptr<Transport> transport,
                                       const std::string& board) {
  return std::make_unique<Board>(std::move(transport), board);
}

}  // namespace malibench

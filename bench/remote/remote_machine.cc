#include "base/format.h"
#include "bench/remote/deploy.h"
#include "bench/remote/file_store.h"
#include "bench/remote/machine.h"
#include "bench/remote/reply_checks.h"

namespace malibench {
namespace {

class Board : public Machine {
 public:
  Board(std::unique_ptr<Transport> transport, std::string name, const Variables& variables)
      : transport_(std::move(transport)), name_(std::move(name)) {
    StartAgent(*transport_, name_, variables);
    transport_->StartHeartbeat();
  }

  std::string Place(const InputFile& file) override { return Upload(*this, file); }

  AnyReply Call(const TimedRequest& timed) override {
    // The agent keeps the time-out. This one is for an agent that has itself stopped; discovery may
    // wait for several drivers in turn.
    size_t waits = std::holds_alternative<DiscoverRequest>(timed.request) ? 5 : 1;
    if (const auto* measure = std::get_if<MeasureRequest>(&timed.request))
      waits = measure->sitting.entrants.size();
    if (const auto* request = std::get_if<ContestRequest>(&timed.request))
      waits += request->contest.configs.size();
    if (std::holds_alternative<BuildAheadRequest>(timed.request)) waits = 2;
    if (std::holds_alternative<PrebuildRequest>(timed.request)) waits = 3;
    if (const auto* soak = std::get_if<SoakRequest>(&timed.request))
      waits = soak->stretch.entrants.size();
    const double patience = 30 + timed.timeout_seconds * static_cast<double>(waits);
    transport_->Send(EncodeRequest(timed) + "\n");
    if (const auto line = transport_->Receive(patience)) return Read(timed.request, *line);
    throw ConnectionLost(Format("{} has stopped answering.", name_));
  }

 private:
  AnyReply Read(const Request& request, const std::string& line) const {
    try {
      AnyReply reply = DecodeReply(request, line, name_);
      try {
        CheckReply(request, reply);
      } catch (const std::runtime_error& error) {
        throw UnreadableReply(name_, error);
      }
      return reply;
    } catch (const WorkerDied& death) {
      // The agent answers these itself, so no case is to blame.
      if (std::holds_alternative<DiscoverRequest>(request) ||
          std::holds_alternative<StoreRequest>(request) ||
          std::holds_alternative<BuildAheadRequest>(request))
        throw ConnectionLost(Format("malibench failed on {}: {}.", name_, death.what()));
      throw;
    }
  }

  std::unique_ptr<Transport> transport_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Machine> RemoteMachine(std::unique_ptr<Transport> transport,
                                       const std::string& board, const Variables& variables) {
  return std::make_unique<Board>(std::move(transport), board, variables);
}

}  // namespace malibench

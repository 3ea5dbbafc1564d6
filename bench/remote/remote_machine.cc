#include "base/format.h"
#include "bench/remote/deploy.h"
#include "bench/remote/machine.h"

namespace malibench {
namespace {

class Board : public Machine {
 public:
  explicit Board(const std::string& host) : host_(host), shell_(host) { StartAgent(shell_, host); }

  Json Call(const Json& request, double timeout) override {
    constexpr double kHeartbeat = 2;
    // The agent keeps the time-out. This one is for an agent that has itself stopped; discovery may
    // wait for several drivers in turn.
    const double patience = 30 + timeout * (request.at("op") == "discover" ? 5 : 1);
    shell_.Send(JsonText({{"request", request}, {"timeout", timeout}}) + "\n");
    for (const Stopwatch stopwatch; stopwatch.Seconds() < patience; shell_.Send("\n")) {
      if (const auto line = shell_.Receive(kHeartbeat)) return UnpackReply(Parse(*line));
    }
    throw ConnectionLost(Format("{} has stopped answering.", host_));
  }

 private:
  Json Parse(const std::string& line) const {
    try {
      Json reply = ParseJson(line);
      if (reply.contains("result") ||
          reply.at(reply.contains("died") ? "died" : "error").is_string())
        return reply;
    } catch (const std::exception& error) {
      throw ConnectionLost(Format("{} sent a reply that cannot be read: {}.", host_, error.what()));
    }
    throw ConnectionLost(Format("{} sent a reply that cannot be read.", host_));
  }

  std::string host_;
  SshShell shell_;
};

}  // namespace

std::unique_ptr<Machine> RemoteMachine(const std::string& host) {
  CheckHostName(host);
  return std::make_unique<Board>(host);
}

}  // namespace malibench

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/files.h"
#include "base/format.h"
#include "base/terminal.h"
#include "base/units.h"
#include "bench/transport/deploy.h"
#include "bench/transport/machine.h"
#include "bench/transport/process_transport.h"

namespace malibench {
namespace {

class Board : public Machine {
 public:
  Board(std::unique_ptr<Transport> to_agent, std::string name)
      : transport_(std::move(to_agent)), name_(std::move(name)) {
    transport_->SetHeartbeat(true);
  }

  std::string SendFile(const InputFile& file) override {
    constexpr double kTimeoutSeconds = 600;
    constexpr uint64_t kPieceBytes = 256 * kKiB;
    const StoreRequest request{file.hash, file.bytes};
    if (std::string path = Ask(request, kTimeoutSeconds); !path.empty()) return path;
    Note(Format("Uploading {}, {}", file.name, FormatBytes(file.bytes)));
    const Descriptor source(open(file.path.c_str(), O_RDONLY | O_CLOEXEC));
    transport_->SetHeartbeat(false);
    for (uint64_t offset = 0; offset < file.bytes; offset += kPieceBytes) {
      ThrowIfInterrupted();
      transport_->Send(Frame{"", ReadAt(source.get(), offset, kPieceBytes)}.Encoded());
    }
    transport_->SetHeartbeat(true);
    if (std::string path = Ask(request, kTimeoutSeconds); !path.empty()) return path;
    throw InputError(
        Format("{} changed while it was being sent. Run the command again.", file.name));
  }

  AnyReply Call(const TimedRequest& timed) override {
    const Request& request = timed.request;
    const bool is_for_agent = std::holds_alternative<DiscoverRequest>(request) ||
                              std::holds_alternative<StoreRequest>(request) ||
                              std::holds_alternative<BuildAheadRequest>(request);
    // The agent keeps the time-out. This one is for an agent that has itself stopped. It may wait
    // for several drivers or builders in turn.
    const auto* measure = std::get_if<MeasureRequest>(&request);
    const size_t waits = measure != nullptr ? measure->set.trials.size() : is_for_agent ? 5 : 1;
    transport_->Send(EncodeRequest(timed).Encoded());
    const auto frame = transport_->Receive(30 + timed.timeout_seconds * static_cast<double>(waits));
    if (!frame) throw ConnectionLost(Format("{} has stopped answering.", name_));
    try {
      return DecodeReply(request, *frame, name_);
    } catch (const WorkerDied& death) {
      // No case is to blame for that.
      if (is_for_agent && !std::holds_alternative<BuildAheadRequest>(request))
        throw ConnectionLost(Format("malibench failed on {}: {}.", name_, death.what()));
      throw;
    }
  }

 private:
  std::unique_ptr<Transport> transport_;
  std::string name_;
};

class LocalAgent : public Board {
 public:
  using Board::Board;
  std::string SendFile(const InputFile& file) override { return file.path; }
};

}  // namespace

std::unique_ptr<Machine> RemoteMachine(std::unique_ptr<Transport> transport,
                                       const std::string& board, const Variables& variables) {
  StartAgent(*transport, board, variables);
  return std::make_unique<Board>(std::move(transport), board);
}

std::unique_ptr<Machine> AgentOnThisMachine(std::vector<std::string> command,
                                            const Variables& variables) {
  command.emplace_back("agent");
  const auto exec = [=]() mutable {
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    execvp(command[0].c_str(), ArgumentVector(command).data());
    WriteAll(STDERR_FILENO, Format("cannot run {}: {}\n", command[0], std::strerror(errno)));
    return 1;
  };
  const auto why_lost = [](bool /*answered*/, const std::string& errors) {
    return errors.empty() ? "its process ended" : Split(Trim(errors), '\n').back();
  };
  auto transport = ProcessTransport({exec, why_lost, /*is_local_agent=*/true});
  if (!transport->Receive(60)) throw ConnectionLost("it does not answer");
  return std::make_unique<LocalAgent>(std::move(transport), "its agent");
}

}  // namespace malibench

#include "bench/transport/process_transport.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "base/files.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/waiting_clock.h"
#include "bench/protocol/messages.h"

namespace malibench {
namespace {

class PipedProcess : public Transport {
 public:
  explicit PipedProcess(TransportProcess process);
  ~PipedProcess() override;

  void Send(std::string_view bytes) override;
  void SetHeartbeat(bool on) override;
  std::optional<Frame> Receive(double seconds) override;

 private:
  [[noreturn]] void Lost();
  void PassOnErrors();

  TransportProcess process_;
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  Child child_;
  LineReader output_reader_;
  LineReader error_reader_;
  // A process and not a thread, since the desk goes on to fork workers.
  std::optional<Child> heart_;
  std::string recent_errors_;
  bool answered_ = false;
};

PipedProcess::PipedProcess(TransportProcess process)
    : process_(std::move(process)),
      child_([this] {
        dup2(input_.read_end.get(), STDIN_FILENO);
        dup2(output_.write_end.get(), STDOUT_FILENO);
        dup2(errors_.write_end.get(), STDERR_FILENO);
        return process_.exec();
      }),
      output_reader_(std::move(output_.read_end)),
      error_reader_(std::move(errors_.read_end)) {
  fcntl(input_.write_end.get(), F_SETPIPE_SZ, kMiB);  // ssh then wakes less often for a large file.
  input_.read_end.Close();
  output_.write_end.Close();
  errors_.write_end.Close();
}

PipedProcess::~PipedProcess() {
  heart_.reset();            // It holds the pipe open too.
  input_.write_end.Close();  // Tells the agent to stop its worker and leave.
  // A worker that was forked since may hold it open as well.
  if (process_.is_local_agent) child_.Signal(SIGTERM);
  child_.Wait(3);
}

void PipedProcess::Send(std::string_view bytes) {
  const bool beating = heart_.has_value();
  heart_.reset();  // A beat would cut a long line in two.
  if (!WriteAll(input_.write_end.get(), bytes)) Lost();
  SetHeartbeat(beating);
}

void PipedProcess::SetHeartbeat(bool on) {
  if (!on) return heart_.reset();
  heart_.emplace([this] {
    do {
      sleep(2);
    } while (WriteAll(input_.write_end.get(), "\n"));
    return 0;
  });
}

void PipedProcess::PassOnErrors() {
  constexpr size_t kKept = 4096;
  while (const auto line = error_reader_.Pop()) {
    if (!process_.is_local_agent) Note(Excerpt(Trim(*line), 1000));
    recent_errors_ += *line + "\n";
    if (recent_errors_.size() > kKept) recent_errors_.erase(0, recent_errors_.size() - kKept);
  }
}

void PipedProcess::Lost() {
  for (const Stopwatch stopwatch; !error_reader_.closed() && stopwatch.Seconds() < 1;) {
    LineReader::Await({&error_reader_}, 1);
  }
  ThrowIfInterrupted();
  PassOnErrors();
  throw ConnectionLost(process_.why_lost(answered_, recent_errors_));
}

std::optional<Frame> PipedProcess::Receive(double seconds) {
  for (WaitingClock clock;;) {
    PassOnErrors();
    while (auto frame = output_reader_.PopFrame()) {
      if (!frame->text.starts_with(kAgentMark)) continue;
      answered_ = true;
      frame->text.erase(0, kAgentMark.size());
      return frame;
    }
    if (output_reader_.closed()) Lost();
    if (clock.Seconds() >= seconds) return std::nullopt;
    LineReader::Await({&output_reader_, &error_reader_}, seconds);
  }
}

}  // namespace

std::unique_ptr<Transport> ProcessTransport(TransportProcess process) {
  return std::make_unique<PipedProcess>(std::move(process));
}

}  // namespace malibench

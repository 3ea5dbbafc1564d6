#include "bench/program/program_run.h"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/files.h"
#include "bench/session/boards.h"

namespace malibench {
namespace {

constexpr double kAnswerSeconds = 60;

std::atomic<uint32_t> signals_from_terminal;
std::atomic<uint32_t> signals_from_processes;

// While it lives, the signals that would end malibench are the program's.
class CaughtSignals {
 public:
  CaughtSignals() {
    struct sigaction own{};
    own.sa_flags = SA_SIGINFO | SA_RESTART;
    own.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
      (info->si_code == SI_KERNEL ? signals_from_terminal : signals_from_processes) |= 1U << signal;
    };
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
      sigaction(signal, nullptr, &before_[signal]);
      if (before_[signal].sa_handler != SIG_IGN) sigaction(signal, &own, nullptr);
    }
  }
  CaughtSignals(const CaughtSignals&) = delete;
  CaughtSignals& operator=(const CaughtSignals&) = delete;
  ~CaughtSignals() {
    for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
  }

  // A program on this machine has had the terminal's already.
  std::vector<int> Take(bool is_remote) const {
    const uint32_t caught =
        signals_from_processes.exchange(0) | (is_remote ? signals_from_terminal.exchange(0) : 0);
    std::vector<int> signals;
    for (const auto& [signal, action] : before_) {
      if ((caught >> signal & 1) != 0) signals.push_back(signal);
    }
    return signals;
  }

 private:
  std::map<int, struct sigaction> before_;
};

void TakeInput(FollowProgramRequest& request) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, 0) <= 0) return;
  request.payload.resize(kMiB);
  const ssize_t count = read(STDIN_FILENO, request.payload.data(), request.payload.size());
  request.payload.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  request.ends_input = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

ProgramRun RunToEnd(Machine& machine, const std::string& board, const StartProgramRequest& start) {
  const CaughtSignals signals;
  ProgramRun run{machine, board, 0, 0, machine.Ask(start, kAnswerSeconds)};
  for (FollowProgramRequest request;;) {
    const FollowProgramRequest::Reply reply = machine.Ask(request, kAnswerSeconds);
    request = {.signals = signals.Take(start.is_piped)};
    const std::string_view both = reply.payload;
    const auto split = static_cast<size_t>(reply.output_bytes);
    if (!WriteAll(STDOUT_FILENO, both.substr(0, split))) request.signals.push_back(SIGPIPE);
    WriteAll(STDERR_FILENO, both.substr(split));
    if (reply.wait_status) {
      run.wait_status = *reply.wait_status;
      run.seconds = reply.seconds;
      return run;
    }
    if (start.is_piped && reply.wants_input) TakeInput(request);
  }
}

}  // namespace

void ProgramRun::ReadRecord(const std::string& name, uint64_t most,
                            const std::function<void(std::string_view)>& take) const {
  for (uint64_t offset = 0; offset < most;) {
    ThrowIfInterrupted();
    const std::string piece =
        machine.Ask(RecordRequest{name, offset, most - offset}, kAnswerSeconds).payload;
    if (piece.empty()) return;
    take(piece);
    offset += piece.size();
  }
}

std::string ProgramRun::Record(const std::string& name, uint64_t most) const {
  std::string all;
  ReadRecord(name, most, [&](std::string_view piece) { all += piece; });
  return all;
}

ExitCode RunProgram(const ProgramJob& job, StartProgramRequest request,
                    const std::function<ExitCode(const ProgramRun&)>& afterwards) {
  if (job.boards.size() > 1) throw InputError("a program runs on one board. Give --on once.");
  request.command = job.command;
  request.output_to_stderr = job.output_to_stderr;
  request.is_piped = !job.boards.empty();
  return OnEachMachine(job.boards, job.settings.environment,
                       [&](Machine& machine, const std::string& board) {
                         return afterwards(RunToEnd(machine, board, request));
                       });
}

}  // namespace malibench

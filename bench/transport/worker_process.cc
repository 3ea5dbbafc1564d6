#include "bench/transport/worker_process.h"

#include <unistd.h>

#include <map>

#include "base/files.h"
#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/waiting_clock.h"
#include "bench/worker/worker.h"

namespace malibench {
namespace {

int ServeAsWorker(LineReader requests, const Descriptor& replies, Worker worker) {
  setpgid(0, 0);                  // Ctrl-C is for the supervisor, which must save the file first.
  std::signal(SIGTTOU, SIG_IGN);  // That makes this a background process, which still writes.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  SetLinePrefix("");  // The supervisor adds it.
  while (!requests.closed()) {
    LineReader::Await({&requests}, 1);
    while (const auto frame = requests.PopFrame()) {
      const Frame reply = EncodeReply([&] { return worker.Answer(DecodeRequest(*frame).request); });
      std::fflush(nullptr);
      WriteAll(replies.get(), reply.Encoded());
    }
  }
  _exit(0);  // A driver may hang or crash in its own clean-up.
}

// Clang prints "2 warnings generated." itself, though the warnings go to the build's log.
bool IsCountOfDiagnostics(const std::string& line) {
  const std::vector<std::string> words = Words(line);
  return (words.size() == 3 || words.size() == 6) && ParseCount(words[0]) &&
         words.back() == "generated.";
}

}  // namespace

WorkerProcess::WorkerProcess(const ProgramCache& cache)
    : child_([&] {
        requests_.write_end.Close();
        dup2(errors_.write_end.get(), STDERR_FILENO);
        calls_.Activate();
        return ServeAsWorker(LineReader(std::move(requests_.read_end)), replies_.write_end,
                             Worker(cache, [this](size_t trial_index) {
                               calls_.trial() = static_cast<uint32_t>(trial_index);
                             }));
      }),
      reader_(std::move(replies_.read_end)),
      error_reader_(std::move(errors_.read_end)) {
  errors_.write_end.Close();
  requests_.read_end.Close();
  replies_.write_end.Close();
}

void WorkerProcess::PassOnErrors() {
  while (const auto line = error_reader_.Pop()) {
    if (!IsCountOfDiagnostics(*line)) Note(*line);
  }
}

void WorkerProcess::PassOnLastErrors() {
  LineReader::Await({&error_reader_}, 0);
  PassOnErrors();
  if (const std::string rest = error_reader_.PopUnfinished(); !rest.empty()) Note(rest);
}

void WorkerProcess::Send(const TimedRequest& timed) {
  calls_.trial() = 0;
  WriteAll(requests_.write_end.get(), EncodeRequest(timed).Encoded());
}

AnyReply WorkerProcess::Await(const TimedRequest& timed,
                              const std::function<void()>& while_waiting) {
  const double timeout = timed.timeout_seconds;
  // Each short wait is charged to the trial that is at work when it ends.
  std::map<uint32_t, double> spent;
  std::map<uint32_t, double> spent_within_limit;
  bool stopped = false;
  const auto died = [&](const CallTracker::Step& step, const std::string& how,
                        NotMeasured::Cause cause, const std::string& program = "") {
    PassOnLastErrors();
    WorkerDied death(step.words + how, calls_.trial(), program);
    death.cause = cause;
    death.second_inputs_failed = step.excused;
    return death;
  };
  for (WaitingClock wait;;) {
    LineReader::Await({&reader_, &error_reader_}, reader_.closed() ? 0.01 : 0.05);
    PassOnErrors();
    if (const auto frame = reader_.PopFrame()) {
      PassOnLastErrors();
      return DecodeReply(timed.request, *frame, "a worker");
    }
    if (const auto status = child_.Wait(0))
      throw died(calls_.AtStep(), "the driver " + DescribeExit(*status) + calls_.CallText(),
                 NotMeasured::kOther, calls_.Building());
    const uint32_t trial_index = calls_.trial();
    const bool was_stopped = std::exchange(stopped, child_.IsStopped());
    if (stopped && !was_stopped) Note("The worker is paused. The run goes on when it does.");
    const double lap = wait.Lap();
    if (!stopped) spent[trial_index] += lap;
    const CallTracker::Step step = calls_.AtStep();
    if (spent[trial_index] >= timeout) {
      // A step that merely came last is not to blame for the time that the others took.
      const bool is_to_blame = spent_within_limit[step.limits] > timeout / 2;
      throw died(
          is_to_blame ? step : CallTracker::Step(),
          Format("timed out after {:g} s{}; --timeout allows longer", timeout, calls_.CallText()),
          NotMeasured::kTimeout);
    }
    if (!stopped && step.limit_seconds > 0) {
      spent_within_limit[step.limits] += lap;
      if (spent_within_limit[step.limits] > step.limit_seconds)
        throw died(step, Format("timed out after {:.0f} s", step.limit_seconds),
                   NotMeasured::kTimeout);
    }
    while_waiting();
  }
}

}  // namespace malibench

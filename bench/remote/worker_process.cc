#include "bench/remote/worker_process.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "base/files.h"
#include "base/format.h"
#include "base/terminal.h"
#include "base/waiting_clock.h"
#include "bench/remote/worker.h"

namespace malibench {
namespace {

int ServeAsWorker(LineReader requests, const Descriptor& replies, const SharedSeat& seat) {
  setpgid(0, 0);                  // Ctrl-C is for the supervisor, which must save the file first.
  std::signal(SIGTTOU, SIG_IGN);  // That makes this a background process, which still writes.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Worker worker([&](size_t focus) { *seat = static_cast<uint32_t>(focus); });
  while (!requests.closed()) {
    LineReader::Await({&requests}, 1);
    while (const auto line = requests.Pop()) {
      const std::string reply =
          EncodeReply([&] { return worker.Answer(DecodeRequest(*line).request); });
      std::fflush(nullptr);
      WriteAll(replies.get(), reply + "\n");
    }
  }
  _exit(0);  // A driver may hang or crash in its own clean-up.
}

}  // namespace

SharedSeat::SharedSeat() {
  void* page =
      mmap(nullptr, sizeof(*seat_), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  seat_ = new (page) std::atomic<uint32_t>(0);
}

SharedSeat::~SharedSeat() { munmap(seat_, sizeof(*seat_)); }

WorkerProcess::WorkerProcess()
    : child_([this] {
        requests_.write_end.Close();
        witness_.Attend();
        return ServeAsWorker(LineReader(std::move(requests_.read_end)), replies_.write_end, seat_);
      }),
      reader_(std::move(replies_.read_end)) {
  requests_.read_end.Close();
  replies_.write_end.Close();
}

void WorkerProcess::Send(const TimedRequest& timed) {
  *seat_ = 0;
  WriteAll(requests_.write_end.get(), EncodeRequest(timed) + "\n");
}

AnyReply WorkerProcess::Await(const TimedRequest& timed,
                              const std::function<void()>& while_waiting) {
  const double timeout = timed.timeout_seconds;
  // Each short wait is charged to the seat that is at work when it ends.
  std::map<uint32_t, double> spent;
  std::map<uint32_t, double> spent_within_limit;
  bool stopped = false;
  const auto died = [&](const std::string& how, const std::string& program = "") {
    const CallWitness::Step step = witness_.AtStep();
    WorkerDied death(step.words + how, *seat_, program);
    death.second_inputs_failed = step.excused;
    return death;
  };
  for (WaitingClock wait;;) {
    LineReader::Await({&reader_}, reader_.closed() ? 0.01 : 0.05);
    const auto line = reader_.Pop();
    if (line && !reader_.closed()) return DecodeReply(timed.request, *line, "a worker");
    if (const auto status = child_.Wait(0))
      throw died("the driver " + DescribeExit(*status) + witness_.Lead(), witness_.Building());
    const uint32_t seat = *seat_;
    const bool was_stopped = std::exchange(stopped, child_.IsStopped());
    if (stopped && !was_stopped) Note("The worker is paused. The run goes on when it does.");
    const double lap = wait.Lap();
    if (!stopped) spent[seat] += lap;
    if (spent[seat] >= timeout)
      throw died(
          Format("timed out after {:g} s{}; --timeout allows longer", timeout, witness_.Lead()));
    const CallWitness::Step step = witness_.AtStep();
    if (!stopped && step.limit_seconds > 0) {
      spent_within_limit[step.limits] += lap;
      if (spent_within_limit[step.limits] > step.limit_seconds)
        throw died(Format("timed out after {:.0f} s", step.limit_seconds));
    }
    while_waiting();
  }
}

}  // namespace malibench

#include <unistd.h>

#include <csignal>

#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "bench/remote/machine.h"
#include "bench/remote/worker.h"

namespace malibench {
namespace {

int ServeAsWorker(LineReader requests, const Descriptor& replies) {
  setpgid(0, 0);                  // Ctrl-C is for the supervisor, which must save the file first.
  std::signal(SIGTTOU, SIG_IGN);  // That makes this a background process, which still writes.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Worker worker;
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

class WorkerProcess {
 public:
  WorkerProcess()
      : child_([this] {
          requests_.write_end.Close();
          return ServeAsWorker(LineReader(std::move(requests_.read_end)), replies_.write_end);
        }),
        reader_(std::move(replies_.read_end)) {
    requests_.read_end.Close();
    replies_.write_end.Close();
  }

  AnyReply Call(const TimedRequest& timed, const std::function<void()>& while_waiting) {
    const double timeout = timed.timeout_seconds;
    WriteAll(requests_.write_end.get(), EncodeRequest(timed) + "\n");
    for (const Stopwatch stopwatch; stopwatch.Seconds() < timeout;) {
      LineReader::Await({&reader_}, reader_.closed() ? 0.01 : timeout - stopwatch.Seconds());
      const auto line = reader_.Pop();
      if (line && !reader_.closed()) return DecodeReply(timed.request, *line, "a worker");
      if (const auto status = child_.Wait(0))
        throw WorkerDied("the driver " + DescribeExit(*status));
      while_waiting();
    }
    throw WorkerDied(Format("timed out after {:g} s; --timeout allows longer", timeout));
  }

 private:
  Pipe requests_;
  Pipe replies_;
  Child child_;
  LineReader reader_;
};

class ThisMachine : public Machine {
 public:
  explicit ThisMachine(std::function<void()> while_waiting)
      : while_waiting_(std::move(while_waiting)) {}

  AnyReply Call(const TimedRequest& timed) override {
    // Discovery starts processes of its own, and loads no driver into this one.
    if (std::holds_alternative<DiscoverRequest>(timed.request))
      return Worker().Answer(timed.request);
    if (std::holds_alternative<OpenRequest>(timed.request)) worker_.emplace();
    if (!worker_) throw WorkerDied("no device is open");
    try {
      return worker_->Call(timed, while_waiting_);
    } catch (...) {
      worker_.reset();
      throw;
    }
  }

 private:
  std::function<void()> while_waiting_;
  std::optional<WorkerProcess> worker_;
};

}  // namespace

std::unique_ptr<Machine> LocalMachine(std::function<void()> while_waiting) {
  return std::make_unique<ThisMachine>(std::move(while_waiting));
}

}  // namespace malibench

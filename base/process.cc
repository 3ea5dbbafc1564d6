#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {
namespace {

constexpr size_t kMaxLineBytes = 32 * kMiB;
constexpr char kBeforeCount = '\x1e';

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void Descriptor::Close() {
  if (number_ >= 0) close(std::exchange(number_, -1));
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
}

Child::Child(const std::function<int()>& body) {
  std::fflush(nullptr);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  int code = 1;
  try {
    if (getppid() == parent) code = body();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "malibench: %s\n", error.what());
  }
  std::fflush(nullptr);
  _exit(code);  // The parent's destructors and a driver's exit handlers must not run here.
}

Child::~Child() {
  if (status_) return;
  kill(-pid_, SIGKILL);  // Its helpers too, if it leads a process group.
  Signal(SIGKILL);
  // A process stuck in a kernel driver may never die; do not wait for ever.
  Wait(5);
}

std::optional<int> Child::Wait(double seconds) {
  const Stopwatch stopwatch;
  while (!status_) {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) == pid_) {
      status_ = status;
    } else if (stopwatch.Seconds() >= seconds) {
      break;
    } else {
      usleep(2000);
    }
  }
  return status_;
}

void Child::Signal(int signal) const {
  if (!status_) kill(pid_, signal);
}

bool Child::IsStopped() const {
  siginfo_t event{};
  return waitid(P_PID, static_cast<id_t>(pid_), &event, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
         event.si_pid == pid_;
}

std::vector<char*> ArgumentVector(std::vector<std::string>& words) {
  std::vector<char*> arguments = Mapped(words, [](std::string& word) { return word.data(); });
  arguments.push_back(nullptr);
  return arguments;
}

std::string DescribeExit(int wait_status) {
  if (!WIFSIGNALED(wait_status)) {
    return "exited with code " + std::to_string(WEXITSTATUS(wait_status));
  }
  const int signal = WTERMSIG(wait_status);
  return "crashed with signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
}

std::optional<std::string> LineReader::Pop() {
  const size_t end = pending_.find('\n', searched_);
  if (end == std::string::npos && (!closed() || pending_.empty())) {
    searched_ = pending_.size();
    return std::nullopt;
  }
  std::string line = pending_.substr(0, end);
  pending_.erase(0, line.size() + 1);
  searched_ = 0;
  return line;
}

std::string LineReader::PopUnfinished() {
  searched_ = 0;
  return std::exchange(pending_, {});
}

std::string Frame::Encoded() const {
  return bytes.empty() ? text + "\n"
                       : text + kBeforeCount + std::to_string(bytes.size()) + "\n" + bytes;
}

std::optional<Frame> LineReader::PopFrame() {
  // A last line with no line feed was cut short.
  if (!frame_line_ && !closed()) frame_line_ = Pop();
  if (!frame_line_) return std::nullopt;
  const size_t mark = std::min(frame_line_->rfind(kBeforeCount), frame_line_->size());
  const uint64_t count =
      mark < frame_line_->size() ? ParseCount(frame_line_->substr(mark + 1)).value_or(0) : 0;
  if (pending_.size() < count) return std::nullopt;
  Frame frame{std::exchange(frame_line_, {})->substr(0, mark),
              pending_.substr(0, static_cast<size_t>(count))};
  pending_.erase(0, frame.bytes.size());
  return frame;
}

void LineReader::Read() {
  std::array<char, 65536> block;  // NOLINT(*-member-init): a large file passes through it.
  const ssize_t count = read(source_.get(), block.data(), block.size());
  if (count > 0) pending_.append(block.data(), static_cast<size_t>(count));
  if (pending_.size() > kMaxLineBytes) {
    pending_.clear();
    source_.Close();
  } else if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) {
    source_.Close();
  }
}

void LineReader::Await(std::initializer_list<LineReader*> readers, double seconds) {
  ThrowIfInterrupted();
  std::vector<pollfd> sources;
  for (const LineReader* reader : readers) sources.push_back({reader->source_.get(), POLLIN, 0});
  // Short waits, so that a signal just before the call is not missed for long.
  poll(sources.data(), sources.size(), static_cast<int>(std::clamp(seconds, 0.0, 0.25) * 1000));
  ThrowIfInterrupted();
  auto source = sources.begin();
  for (LineReader* reader : readers) {
    if ((source++)->revents != 0) reader->Read();
  }
}

void CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto previous = std::signal(signal, [](int) { interrupted = 1; });
    if (signal == SIGHUP && previous == SIG_IGN) std::signal(signal, SIG_IGN);  // Under nohup.
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool WasInterrupted() { return interrupted != 0; }

void ThrowIfInterrupted() {
  if (WasInterrupted()) throw Interrupted();
}

}  // namespace malibench

// Child processes, lines of text from pipes, and Ctrl-C.
#pragma once

#include <sys/types.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace malibench {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { Close(); }

  int get() const { return number_; }
  void Close();

 private:
  int number_;
};

struct Pipe {
  Pipe();
  Descriptor read_end;
  Descriptor write_end;
};

// A forked process that never outlives this object, nor its parent if that is killed.
class Child {
 public:
  // `body` runs in the child, and returns its exit code.
  explicit Child(const std::function<int()>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // The wait status, or nothing if the child is still running after `seconds`.
  std::optional<int> Wait(double seconds);
  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  // By SIGSTOP or the like, and not yet continued.
  bool IsStopped() const;

 private:
  pid_t pid_;
  std::optional<int> status_;
};

// For exec. The pointers are into `words`, and the last is null.
std::vector<char*> ArgumentVector(std::vector<std::string>& words);

// "crashed with signal 11 (Segmentation fault)" or "exited with code 1".
std::string DescribeExit(int wait_status);

// A line of text, and any bytes that travel with it as they are.
struct Frame {
  std::string text;
  std::string bytes;

  // The line, which ends in a record separator and their number if there are bytes, and then those.
  std::string Encoded() const;
};

class LineReader {
 public:
  explicit LineReader(Descriptor source) : source_(std::move(source)) {}

  // The next line that has already arrived. The last one needs no line feed.
  std::optional<std::string> Pop();
  // What has arrived of a line that is not yet whole.
  std::string PopUnfinished();
  // The next frame, of which all must have arrived.
  std::optional<Frame> PopFrame();
  bool closed() const { return source_.get() < 0; }

  // Reads from each of `readers` that has something within `seconds`. A line that passes the limit
  // on length closes its reader. Throws Interrupted after Ctrl-C.
  static void Await(std::initializer_list<LineReader*> readers, double seconds);

 private:
  void Read();

  Descriptor source_;
  std::string pending_;
  size_t searched_ = 0;
  std::optional<std::string> frame_line_;  // While its bytes are awaited.
};

// Turns SIGINT, SIGTERM and SIGHUP into the exception Interrupted, thrown at the next wait, and a
// write to a closed pipe into an error code.
void CatchInterrupts();
bool WasInterrupted();
void ThrowIfInterrupted();

}  // namespace malibench

// A user's program, run on this machine with the intercept library loaded into it.
#pragma once

#include <future>

#include "base/files.h"
#include "bench/protocol/messages.h"

namespace malibench {

// The records go with this object.
class ProgramProcess {
 public:
  // Throws InputError if the program cannot be started.
  explicit ProgramProcess(const StartProgramRequest& request);

  // Those that load the library, and that a service would need too.
  const Variables& lasting_variables() const { return lasting_variables_; }

  FollowProgramRequest::Reply Follow(const FollowProgramRequest& request);
  std::string ReadRecord(const RecordRequest& request) const;

 private:
  Variables PrepareLibrary(const StartProgramRequest& request);
  void Start(const StartProgramRequest& request, const Variables& variables);
  void WriteInput();

  TemporaryFolder records_;
  Variables lasting_variables_;
  bool is_piped_;
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  Pipe running_;  // It is closed when the program ends.
  std::string unwritten_input_;
  bool input_has_ended_ = false;
  std::future<double> seconds_;
  std::optional<Child> child_;  // After the future, which waits for its end.
};

}  // namespace malibench

// Running a user's program here or on a board, with its input, output and signals passed through.
#pragma once

#include "bench/transport/machine.h"

namespace malibench {

struct ProgramJob {
  std::vector<std::string> command;
  std::vector<std::string> boards;  // At most one.
  Settings settings;
  bool output_to_stderr = false;
};

struct ProgramRun {
  Machine& machine;
  std::string board;
  int wait_status = 0;
  double seconds = 0;
  Variables lasting_variables;

  // A file that the library wrote, up to so many bytes.
  void ReadRecord(const std::string& name, uint64_t most,
                  const std::function<void(std::string_view)>& take) const;
  std::string Record(const std::string& name, uint64_t most) const;

  template <typename Mapped>
  std::unique_ptr<Mapped> MappedRecord(const std::string& name) const {
    auto mapped = std::make_unique<Mapped>();
    Record(name, sizeof(Mapped)).copy(reinterpret_cast<char*>(mapped.get()), sizeof(Mapped));
    return mapped;
  }
};

// `afterwards` may read the records. `request` says what the library is to do.
ExitCode RunProgram(const ProgramJob& job, StartProgramRequest request,
                    const std::function<ExitCode(const ProgramRun&)>& afterwards);

}  // namespace malibench

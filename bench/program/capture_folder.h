// The files of a capture. Each is fetched when a manifest first needs it.
#pragma once

#include <set>

#include "bench/program/program_run.h"
#include "kernels/plan/element.h"

namespace malibench {

// Before the program runs. Throws InputError unless the folder is new or empty, and can be made.
void PrepareCaptureFolder(const std::filesystem::path& folder);

struct CapturedSource {
  std::vector<std::string> paths;  // Relative to the folder, the source first.
  std::vector<std::string> texts;
};

// Its functions throw std::runtime_error if a record is missing, and InputError if the disk is
// full.
class CaptureFolder {
 public:
  CaptureFolder(const ProgramRun& run, std::filesystem::path folder)
      : run_(run), folder_(std::move(folder)) {}

  CapturedSource AddSource(const intercept::Snapshot& snapshot);
  std::string AddArray(const std::string& hash, uint64_t bytes, Element type);
  std::filesystem::path AddText(const std::string& name, const std::string& text);

  // Each ends the attempt at one manifest. The second removes what no kept one uses.
  void Keep();
  void Discard();

  uint64_t Bytes() const;

 private:
  const ProgramRun& run_;
  std::filesystem::path folder_;
  std::set<std::string> kept_;
  std::set<std::string> added_;
};

}  // namespace malibench

// Oclgrind as a device: where it is, and a process that has it loaded with some of its checks.
#pragma once

#include <filesystem>

#include "base/files.h"
#include "bench/oclgrind/log.h"
#include "bench/session/tool_session.h"

namespace malibench {

struct OclgrindChecks {
  bool races = false;
  bool unset_values = false;

  bool operator==(const OclgrindChecks&) const = default;
};

// The variables that make a process load Oclgrind. Throws ToolFailed if it is not installed.
Variables RequireOclgrind();
// Says that `what` is being run there, unless Oclgrind is missing.
void ShowOclgrindStatus(const std::string& what);

class Simulator {
 public:
  explicit Simulator(Settings settings) : settings_(std::move(settings)) {}

  // It starts afresh if the checks change. Throws ToolFailed if it cannot, and WorkerDied.
  template <typename Asked>
  typename Asked::Reply Ask(OclgrindChecks checks, const Asked& request, double timeout_seconds) {
    if (!tool_ || checks != checks_) Start(checks);
    return tool_->Ask(request, timeout_seconds);
  }
  void Stop() { tool_.reset(); }

  // What has been reported since the last call.
  std::vector<LogEntry> TakeLog();

  std::filesystem::path PathOf(const char* name) const { return folder_.path() / name; }

 private:
  void Start(OclgrindChecks checks);

  Settings settings_;
  TemporaryFolder folder_;
  OclgrindChecks checks_;
  std::optional<ToolSession> tool_;
  uint64_t log_read_ = 0;
};

}  // namespace malibench

// A tool on the desk that acts as an OpenCL driver, such as Oclgrind. It runs in an agent of its
// own, since it needs other libraries than this process has, or an emulator.
#pragma once

#include <filesystem>
#include <memory>

#include "bench/session/session.h"

namespace malibench {

// It is missing, or does not start. The message is a clause that names it.
struct ToolFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Where `malibench setup` has put it, if that ran to its end.
std::optional<std::filesystem::path> FetchedTool(const std::string& name);

struct Tool {
  std::string name;
  std::vector<std::string> command;  // That starts a malibench.
  Variables variables;
  std::string library;
};

class ToolSession {
 public:
  ToolSession(Tool tool, Settings settings)
      : tool_(std::move(tool)), settings_(std::move(settings)) {}

  // Throws ToolFailed or WorkerDied.
  template <typename Asked>
  typename Asked::Reply Ask(const Asked& request, double timeout_seconds) {
    try {
      return Started().Ask(request, timeout_seconds);
    } catch (const NoDeviceError& error) {
      Fail(error);
    }
  }

 private:
  Session& Started();
  [[noreturn]] void Fail(const NoDeviceError& error);

  Tool tool_;
  Settings settings_;
  std::unique_ptr<Machine> machine_;
  std::optional<Session> session_;
};

}  // namespace malibench

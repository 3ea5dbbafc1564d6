// Errors that end a command, each with the exit code that users' scripts rely on.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace malibench {

enum class ExitCode : uint8_t {
  kOk = 0,
  kFailed = 1,
  kBadInput = 2,
  kNoDevice = 3,
  kInterrupted = 130,
};

class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

// The user's arguments or files are at fault. The message names the cause and the cure.
struct InputError : Error {
  explicit InputError(const std::string& message) : Error(ExitCode::kBadInput, message) {}
};

struct NoDeviceError : Error {
  explicit NoDeviceError(const std::string& message) : Error(ExitCode::kNoDevice, message) {}
};

struct Interrupted : Error {
  Interrupted() : Error(ExitCode::kInterrupted, "interrupted") {}
};

// The device lacks a feature. That is no failure, and ends only one case.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whether the exception that is being handled is a `Kind`. A portable binary has no dynamic_cast.
template <typename Kind>
bool CaughtIs() {
  try {
    throw;
  } catch (const Kind&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace malibench

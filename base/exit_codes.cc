#include "base/exit_codes.h"

#include <algorithm>

#include "base/terminal.h"

namespace malibench {

ExitCode Reporting(const std::function<ExitCode()>& body) {
  try {
    return body();
  } catch (const Error& error) {
    Note(std::string("malibench: ") + error.what());
    return error.code();
  } catch (const std::exception& error) {
    Note(std::string("malibench: ") + error.what());
    return ExitCode::kFailed;
  }
}

ExitCode Worse(ExitCode a, ExitCode b) {
  for (const ExitCode code : {ExitCode::kInterrupted, ExitCode::kFailed, ExitCode::kBadInput}) {
    if (a == code || b == code) return code;
  }
  return std::max(a, b);
}

}  // namespace malibench

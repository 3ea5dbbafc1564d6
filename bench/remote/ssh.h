// A POSIX shell on a board, reached through the system's OpenSSH client.
#pragma once

#include <optional>
#include <string>

#include "base/process.h"

namespace malibench {

// Throws InputError for a name that ssh, or a ProxyCommand's shell, could take for more than a
// name.
void CheckHostName(const std::string& host);

class SshShell {
 public:
  explicit SshShell(const std::string& host);
  ~SshShell();

  void Send(std::string_view bytes);

  // The rest of the next line that holds kAgentMark, or nothing after `seconds`. Meanwhile the
  // board's stderr is passed on. Throws ConnectionLost, with the likely cure.
  std::optional<std::string> Receive(double seconds);

 private:
  [[noreturn]] void Lost();
  void PassOnErrors();

  std::string host_;
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  Child ssh_;
  LineReader output_reader_;
  LineReader error_reader_;
  std::string recent_errors_;
  bool answered_ = false;
};

}  // namespace malibench

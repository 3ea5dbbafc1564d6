#pragma once

#include <string>

#include "bench/remote/ssh.h"

namespace malibench {

// Finds the board's architecture, uploads that binary unless it is there, and turns the shell into
// an agent. Throws NoDeviceError, with the cure.
void StartAgent(SshShell& shell, const std::string& host);

}  // namespace malibench

// A transport through the system's OpenSSH client.
#pragma once

#include <memory>
#include <string>

#include "bench/transport/transport.h"

namespace malibench {

// Throws InputError for an address that ssh, or a ProxyCommand's shell, could take for more than
// that.
void CheckBoardAddress(const std::string& board);

// While it waits for a line, it passes on the board's stderr.
std::unique_ptr<Transport> SshTransport(const std::string& board);

}  // namespace malibench

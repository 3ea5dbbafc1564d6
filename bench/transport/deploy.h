#pragma once

#include <filesystem>
#include <string>

#include "bench/transport/transport.h"
#include "model/case/settings.h"

namespace malibench {

// The malibench for "armhf", "arm64" or "x86_64". A checkout builds it first. Throws InputError.
std::filesystem::path BinaryFor(const std::string& architecture);

// Finds the board's architecture, uploads that binary unless it is there, and turns the shell into
// an agent that has `variables`. Throws NoDeviceError, with the cure.
void StartAgent(Transport& shell, const std::string& board, const Variables& variables);

}  // namespace malibench

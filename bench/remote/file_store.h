// A user's files on a board. Each is kept under its hash, beside the binary, so it travels only
// once.
#pragma once

#include <string>

#include "bench/remote/machine.h"

namespace malibench {

// On the desk: sends it unless the board has it, and returns its path there.
std::string Upload(Machine& board, const InputFile& file);

// On the board.
std::string Store(const StoreRequest& request);
void DiscardUnfinishedUpload();

}  // namespace malibench

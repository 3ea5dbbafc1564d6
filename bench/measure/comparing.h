// Holding an array's memory to what it should contain, a block at a time and in parallel.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "kernels/plan/array.h"
#include "platform/opencl/memory.h"

namespace malibench {

// The message names the first bad element.
struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Calls body(first element, its bytes) for small blocks of each piece, in parallel.
Memory::Visitor InBlocks(const ArraySpec& array, const Contents& body);

// An element's bits when each of its bytes is `poison`.
uint64_t PoisonBits(Element type, uint8_t poison);

// Each says what is wrong, or nothing. `poison` is what the memory was last filled with.
std::string WhyWrong(const ArraySpec& output, Memory& memory, uint8_t poison);
std::string WhyChanged(const ArraySpec& input, Memory& memory);
std::string WhyStrayed(const ArraySpec& array, Memory& memory);

// Whether an element of a user's output is near enough to the one expected.
bool IsNear(const ArraySpec& array, uint64_t found, uint64_t expected);
// As its type prints, for a user's array.
std::string ElementText(const ArraySpec& array, uint64_t bits);

}  // namespace malibench

// The operators and functions of an expression. What C leaves undefined throws InputError.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "manifest/expression/number.h"

namespace malibench::manifest {

struct Operation {
  enum Result : uint8_t { kAsOperands, kWhole, kReal };

  std::string_view name;
  uint32_t operands = 2;
  int precedence = 0;  // Of an operator between two operands. The higher binds tighter.
  Result result = kAsOperands;
  Number (*apply)(Number, Number) = nullptr;
};

std::span<const Operation> InfixOperations();  // The longest names first.
std::span<const Operation> PrefixOperations();
std::span<const Operation> Functions();

}  // namespace malibench::manifest

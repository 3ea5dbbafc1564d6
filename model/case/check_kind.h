// What a case's output is held to.
#pragma once

#include <cstdint>

#include "base/enum_names.h"

namespace malibench {

enum class CheckKind : uint8_t {
  kHost,        // Values that the family's own code computes.
  kExpected,    // A manifest's `expect` or `expect_file`.
  kReference,   // Another kernel's output.
  kConsistent,  // Its own output without optimisation, which is the weakest.
  kRecorded,    // What a captured program's own launch gave.
};
MALIBENCH_ENUM_NAMES(CheckKind, "host", "expected", "reference", "consistent", "recorded");

// "the reference kernel".
constexpr const char* CheckedAgainst(CheckKind check) {
  constexpr std::array kWords = {
      "values that the host computed", "the expected data", "the reference kernel",
      "the default configuration, built without optimisation", "the recorded output"};
  return kWords.at(static_cast<size_t>(check));
}

}  // namespace malibench

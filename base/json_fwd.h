// Lets a header offer JSON conversion without the cost of compiling the JSON library.
#pragma once

#include "nlohmann/json_fwd.hpp"

namespace malibench {
using Json = nlohmann::json;
}  // namespace malibench

// Defined by MALIBENCH_JSON_FIELDS in base/json.h.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MALIBENCH_JSON(Type)                  \
  void to_json(Json& json, const Type& self); \
  void from_json(const Json& json, Type& self)
// NOLINTEND(bugprone-macro-parentheses)

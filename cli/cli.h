#pragma once

#include <string>
#include <vector>

namespace malibench {

inline constexpr const char* kVersion = "0.3.0";

// The whole program. `arguments` leave out its name. Returns the exit code.
int Main(const std::vector<std::string>& arguments, const std::string& commit);

}  // namespace malibench

// Where results are written.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace malibench {

struct Destination {
  std::filesystem::path path;
  bool is_folder = true;  // Then the file gets a name of its own, and never replaces another.
};

// For the user's --out, if any. `several` runs always go to a folder. Throws InputError.
Destination ChooseDestination(const std::optional<std::string>& out, bool several);

// Throws InputError if writing `out` could destroy one of the inputs, which may be folders.
void ProtectInputs(const std::string& out, const std::vector<std::string>& inputs);

}  // namespace malibench

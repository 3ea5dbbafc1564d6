// Where results are written.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"

namespace malibench {

struct Destination {
  std::filesystem::path path;
  bool is_folder = true;    // Then the file gets a name of its own, and never replaces another.
  bool is_resumed = false;  // The file holds this very run.
};

// For the user's --out, if any. `several` runs always go to a folder. Throws InputError.
Destination ChooseDestination(const std::optional<std::string>& out, bool several);

// Throws InputError if writing `out` could destroy one of the inputs, which may be folders.
void ProtectInputs(const std::string& out, const std::vector<std::string>& inputs,
                   const char* flag = "--out");

// Whether `path` is where stdout goes, by any name.
bool IsStandardOutput(const std::filesystem::path& path);

// Whether it must be written in place, and never replaced: a pipe, a device, or what the shell has
// opened for this process, such as /dev/stdout.
bool IsStream(const std::filesystem::path& path);

// Nothing if it is no stream. These two throw InputError.
std::optional<Descriptor> OpenStream(const std::filesystem::path& path);
void WriteToStream(const Descriptor& stream, const std::filesystem::path& path,
                   std::string_view text);

// Puts in `out` the pieces that `produce` writes, which are made from the results in `inputs`. A
// file is replaced whole or not at all, and never if it holds results. Throws InputError.
using WritePiece = std::function<void(std::string_view)>;
void WriteDerived(const std::string& out, const std::vector<std::string>& inputs,
                  const std::function<void(const WritePiece&)>& produce,
                  const char* flag = "--out");

}  // namespace malibench

// Reading /sys, /proc and /dev, where any file may be absent or unreadable. Nothing here writes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace malibench {

// An absolute path, beneath MALIBENCH_SYSROOT if that names a copy of another machine's files.
std::filesystem::path SystemPath(std::string_view path);
// The reverse, for showing to the user.
std::string ShownPath(const std::filesystem::path& path);

bool Exists(const std::filesystem::path& path);
std::optional<std::string> ReadSystemText(const std::filesystem::path& path);

// The file's number times `scale`, if that lies from `least` to `most`.
std::optional<double> ReadSystemNumber(const std::filesystem::path& path, double scale,
                                       double least, double most);

// The first word after "KEY:" in a file such as /proc/meminfo.
std::optional<double> ReadSystemField(const std::filesystem::path& path, std::string_view key);

}  // namespace malibench

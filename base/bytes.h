// Bytes that are not text: naming them by a hash, and carrying them in a line of JSON.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace malibench {

// 64-bit FNV-1a, in hexadecimal. It tells versions of a file apart, and is no defence against
// forgery.
std::string HashOf(std::string_view bytes);
// Throws InputError.
std::string HashOfFile(const std::filesystem::path& file);

std::string ToHex(std::string_view bytes);
std::string FromHex(std::string_view hex);

}  // namespace malibench

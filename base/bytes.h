// Naming bytes by a hash.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace malibench {

// 64-bit FNV-1a. It tells versions of a file apart, and is no defence against forgery.
class Hasher {
 public:
  void Add(std::string_view bytes);
  uint64_t value() const { return hash_; }
  std::string Hex() const;

 private:
  uint64_t hash_ = 0xcbf29ce484222325;
};

std::string HashOf(std::string_view bytes);
// Throws InputError.
std::string HashOfFile(const std::filesystem::path& file);

}  // namespace malibench

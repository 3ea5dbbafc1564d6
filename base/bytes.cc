#include "base/bytes.h"

#include <charconv>
#include <cstdint>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/format.h"

namespace malibench {
namespace {

constexpr uint64_t kHashStart = 0xcbf29ce484222325;

uint64_t HashedOn(uint64_t hash, std::string_view bytes) {
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace

std::string HashOf(std::string_view bytes) {
  return Format("{:016x}", HashedOn(kHashStart, bytes));
}

std::string HashOfFile(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string piece(1 << 16, '\0');
  uint64_t hash = kHashStart;
  while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
    hash = HashedOn(hash, std::string_view(piece).substr(0, stream.gcount()));
  if (!stream.eof())
    throw InputError(Format("cannot read {}: {}.", file.string(), std::strerror(errno)));
  return Format("{:016x}", hash);
}

std::string ToHex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const char byte : bytes)
    hex += {kDigits[static_cast<uint8_t>(byte) >> 4], kDigits[byte & 15]};
  return hex;
}

std::string FromHex(std::string_view hex) {
  std::string bytes(hex.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    uint8_t byte = 0;
    std::from_chars(&hex[2 * i], &hex[2 * i + 1] + 1, byte, 16);
    bytes[i] = static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace malibench

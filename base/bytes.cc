#include "base/bytes.h"

#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/format.h"

namespace malibench {

void Hasher::Add(std::string_view bytes) {
  uint64_t hash = hash_;  // A member could be one of the bytes, and would be stored at each step.
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  hash_ = hash;
}

std::string Hasher::Hex() const { return Format("{:016x}", hash_); }

std::string HashOf(std::string_view bytes) {
  Hasher hasher;
  hasher.Add(bytes);
  return hasher.Hex();
}

std::string HashOfFile(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string piece(1 << 16, '\0');
  Hasher hasher;
  while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
    hasher.Add(std::string_view(piece).substr(0, stream.gcount()));
  if (!stream.eof())
    throw InputError(Format("cannot read {}: {}.", file.string(), std::strerror(errno)));
  return hasher.Hex();
}

}  // namespace malibench

#include "bench/remote/checksums.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/format.h"

namespace malibench {

uint32_t Cksum(std::string bytes) {
  for (size_t length = bytes.size(); length != 0; length >>= 8)
    bytes += static_cast<char>(length & 0xff);
  uint32_t crc = 0;
  for (const char byte : bytes) {
    crc ^= uint32_t{static_cast<uint8_t>(byte)} << 24;
    for (int bit = 0; bit < 8; ++bit) crc = (crc << 1) ^ ((crc >> 31) * 0x04c11db7U);
  }
  return ~crc;
}

// RFC 1321.
std::string Md5sum(std::string bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::array kTurns = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  std::array<uint32_t, 64> sines{};
  for (uint32_t i = 0; i < 64; ++i)
    sines[i] = static_cast<uint32_t>(std::ldexp(std::abs(std::sin(i + 1.0)), 32));
  const uint64_t bits = uint64_t{bytes.size()} * 8;
  bytes += '\x80';
  while (bytes.size() % 64 != 56) bytes += '\0';
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(bits >> shift);
  std::array<uint32_t, 4> state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (size_t at = 0; at < bytes.size(); at += 64) {
    std::array<uint32_t, 16> words{};
    std::memcpy(words.data(), &bytes[at], 64);
    auto [a, b, c, d] = state;
    for (uint32_t i = 0; i < 64; ++i) {
      const std::array mixes = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
      const std::array places = {i, 5 * i + 1, 3 * i + 5, 7 * i};
      const uint32_t sum = a + mixes[i / 16] + sines[i] + words[places[i / 16] % 16];
      a = d;
      d = c;
      c = b;
      b += std::rotl(sum, kTurns[i / 16 * 4 + i % 4]);
    }
    state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
  }
  std::string digits;
  for (const uint32_t word : state) {
    for (int shift = 0; shift < 32; shift += 8) digits += Format("{:02x}", (word >> shift) & 0xff);
  }
  return digits;
}

}  // namespace malibench

// What a board's own tools print for a file, so that the desk can tell whether it is intact.
#pragma once

#include <cstdint>
#include <string>

namespace malibench {

// POSIX cksum.
uint32_t Cksum(std::string bytes);
// Busybox is seldom built with cksum, and seldom without md5sum.
std::string Md5sum(std::string bytes);

}  // namespace malibench

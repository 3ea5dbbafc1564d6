#include "base/vectorised.h"

#ifdef __x86_64__
#include <cpuid.h>

namespace malibench {

// zig's runtime lacks what __builtin_cpu_supports needs.
bool HasAvx2() {
  static const bool kHas = [] {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (__get_cpuid(1, &a, &b, &c, &d) == 0 || (c & bit_OSXSAVE) == 0) return false;
    asm("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    const bool system_saves_registers = (a & 6) == 6;
    return system_saves_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 &&
           (b & bit_AVX2) != 0;
  }();
  return kHas;
}

}  // namespace malibench
#endif

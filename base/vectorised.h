// Running a loop with the widest vectors that this processor has. On ARM every binary has NEON. An
// x86-64 binary may assume only SSE2, which cannot multiply four 32-bit integers at once.
#pragma once

#include <utility>

namespace malibench {

#ifdef __x86_64__
bool HasAvx2();

// Clang would inline it into a flattened caller, and so lose its target.
template <typename Loop>
// NOLINTNEXTLINE(performance-unnecessary-value-param): no store can alias a copy.
[[gnu::target("avx2"), gnu::flatten, gnu::noinline]] auto WithAvx2(Loop loop) {
  return loop();
}
#endif

// `loop` should hold copies of what it reads, so that its stores cannot alias them.
template <typename Loop>
[[gnu::always_inline, gnu::flatten]] inline auto Vectorised(Loop loop) {
#ifdef __x86_64__
  if (HasAvx2()) return WithAvx2(std::move(loop));
#endif
  return loop();
}

}  // namespace malibench

// The plans of the compute family, and the host's replay of their chains.
#pragma once

#include "kernels/plan/case.h"

namespace malibench::compute {

struct Chain {
  std::function<Plan(const Params&)> plan;
  Fit fit;
};

// For half, float, double, or an unsigned integer of up to 32 bits. `name` is that of its peak.
Chain MultiplyAdds(Element type, const std::string& name);

// `step` is one of the _DOT macros of compute.cl, perhaps with options after it.
Chain DotProducts(const std::string& step);

struct Function {
  const char* name;
  const char* macro;  // In compute.cl, or the function itself.
  double (*exact)(double);
  // Arguments lie between this power of two and one and a half times it, where results are
  // positive.
  float first = 1;
  // The error that OpenCL allows the full and the embedded profile, in units in the last place.
  uint32_t ulps = 0;
  uint32_t embedded_ulps = 0;
};

// What a division divides.
inline constexpr float kNumerator = 1.7F;

Chain Calls(const Function& function);

}  // namespace malibench::compute

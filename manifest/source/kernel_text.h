// What a kernel's text shows without a compiler. It is enough for most kernels, which could not
// even be built until their parameters have values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "manifest/source/tokens.h"
#include "model/case/user_kernel.h"

namespace malibench::manifest {

struct KernelText {
  std::string name;
  std::optional<Signature> signature;  // Absent if macros or conditions hide it.
  Tokens body;
  std::vector<std::string> required_group;  // From reqd_work_group_size.
};

// In the order of the source. One that has several variants is listed once.
std::vector<KernelText> KernelsInText(const std::string& source);

// The highest dimension that the body asks about, counted from 1.
uint32_t DimensionsOf(const KernelText& kernel);

struct Usage {
  bool read = false;
  bool written = false;  // Or handed on, so that it may be.
};
Usage UsageOf(const KernelText& kernel, const std::string& pointer);

// The name in get_group_id(d) * NAME + get_local_id(d), or nothing.
std::string GroupSideOf(const KernelText& kernel, size_t dimension);

// Whether the source casts this pointer to one of that scalar type, or of its vectors. The type may
// be a macro that `options` define.
bool CastsTo(const std::string& source, const std::string& options, const std::string& pointer,
             const std::string& scalar);

struct Macro {
  std::string name;
  std::string value;  // Empty if the kernel cannot be built without one.
  bool is_type = false;
};

// Those that the source defines as a plain number.
std::vector<Macro> FixedMacros(const std::string& source);

// Those that a build option could set: what #ifndef gives a number, and what the kernel uses or #if
// tests though nothing defines it.
std::vector<Macro> OpenMacros(const std::string& source, const KernelText& kernel);

}  // namespace malibench::manifest

// What Oclgrind found in a user's kernel, and how much of it was run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "base/json_fwd.h"

namespace malibench {

struct KernelFault {
  enum Kind : uint8_t { kRace, kStrayRead, kStrayWrite, kUnsetValue, kBarrier };

  Kind kind = kRace;
  std::string argument;  // Or a local array of the kernel's own. Empty if it is not known.
  std::string file;
  uint32_t line = 0;
  std::vector<uint32_t> other_lines;  // Of that file, where the same fault shows too.
  std::string text;                   // A sentence, which starts with the file and the line.
  bool meant = false;                 // The manifest allows it.
};
MALIBENCH_JSON(KernelFault);
MALIBENCH_ENUM_NAMES(KernelFault::Kind, "race", "stray_read", "stray_write", "unset_value",
                     "barrier");

struct OclgrindReport {
  std::vector<KernelFault> faults;
  uint64_t launches = 0;  // In one pass.
  uint64_t launches_run = 0;
  uint64_t groups = 0;  // Of the launches that were run.
  uint64_t groups_run = 0;
  std::vector<std::string> not_checked;  // Each is a clause: what was not checked, and why.

  bool HasFault() const;  // That is not meant.
  // "It ran 212 of the 32400 groups." Empty if it ran nothing.
  std::string Coverage() const;
};
MALIBENCH_JSON(OclgrindReport);

}  // namespace malibench

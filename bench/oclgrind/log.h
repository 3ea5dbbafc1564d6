// Reading the log in which Oclgrind reports what it finds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace malibench {

struct SourcePlace {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct LogEntry {
  enum Kind : uint8_t {
    kRace,
    kInvalidRead,
    kInvalidWrite,
    kBadIndex,  // Of an array whose size the source gives.
    kMisaligned,
    kUnsetStored,
    kUnsetBranch,
    kUnsetIndex,
    kBarrier,
    kAsyncCopy,
    kGaveUp,  // Oclgrind met what it cannot run.
    kUnknown,
  };

  Kind kind = kUnknown;
  std::string headline;
  std::string space;  // "global", "constant", "local" or "private", if it gives an address.
  uint64_t address = 0;
  std::vector<SourcePlace> places;  // A race has two.
  bool writes = false;              // For kBadIndex and kMisaligned.
  bool across_groups = false;       // For a race.
  bool in_unset_check = false;      // For kGaveUp: the rest of Oclgrind may well run it.
};

// An entry that was cut short is left out.
std::vector<LogEntry> ParseOclgrindLog(std::string_view log);

}  // namespace malibench

#include "bench/oclgrind/log.h"

#include <array>
#include <cstdlib>
#include <utility>

#include "base/lists.h"
#include "base/text.h"

namespace malibench {
namespace {

constexpr auto kHeadlines = std::to_array<std::pair<const char*, LogEntry::Kind>>({
    {"data race at", LogEntry::kRace},
    {"Invalid read of size", LogEntry::kInvalidRead},
    {"Invalid write of size", LogEntry::kInvalidWrite},
    {"exceeds static array size", LogEntry::kBadIndex},
    {"not aligned", LogEntry::kMisaligned},
    {"Unaligned address", LogEntry::kMisaligned},
    {"Uninitialized value written", LogEntry::kUnsetStored},
    {"Controlflow depends on", LogEntry::kUnsetBranch},
    {"Uninitialized address", LogEntry::kUnsetIndex},
    {"uninitialized index", LogEntry::kUnsetIndex},
    {"divergence detected (barrier)", LogEntry::kBarrier},
    {"divergence detected (async copy)", LogEntry::kAsyncCopy},
    {"wait event", LogEntry::kAsyncCopy},
    {"waiting for events", LogEntry::kAsyncCopy},
    {"OCLGRIND FATAL ERROR", LogEntry::kGaveUp},
});

std::string After(const std::string& text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == std::string::npos ? "" : text.substr(at + mark.size());
}

LogEntry EntryOf(const std::string& headline) {
  LogEntry entry{.headline = headline, .in_unset_check = Contains(headline, "Uninitialized.cpp")};
  const auto* known =
      FindBy(kHeadlines, true, [&](const auto& one) { return Contains(headline, one.first); });
  if (known != nullptr) entry.kind = known->second;
  constexpr std::string_view kAddress = " memory address 0x";
  if (const size_t at = headline.find(kAddress); at != std::string::npos) {
    entry.space = Words(headline.substr(0, at)).back();
    entry.address = std::strtoull(After(headline, kAddress).c_str(), nullptr, 16);
  }
  return entry;
}

// From "At line 12 (column 7) of blur.cl:".
SourcePlace PlaceIn(const std::string& line) {
  const auto number_after = [&](const char* mark) {
    return static_cast<uint32_t>(std::strtoul(After(line, mark).c_str(), nullptr, 10));
  };
  const std::string file = After(line, ") of ");
  return {file.substr(0, file.size() - 1), number_after("At line "), number_after("(column ")};
}

}  // namespace

std::vector<LogEntry> ParseOclgrindLog(std::string_view log) {
  std::vector<LogEntry> entries;
  std::string first_group;
  bool quotes_source = false;
  for (const std::string& line : Split(log.substr(0, log.rfind('\n') + 1), '\n')) {
    if (line.empty() || std::exchange(quotes_source, false)) continue;
    if (line[0] != '\t') {
      if (!entries.empty() && entries.back().kind == LogEntry::kGaveUp &&
          !Contains(entries.back().headline, "\n")) {
        entries.back().headline += "\n" + line;
      } else if (!line.starts_with("Oclgrind: ")) {
        entries.push_back(EntryOf(line));
      }
      continue;
    }
    if (entries.empty()) continue;
    LogEntry& entry = entries.back();
    const std::string_view text = Trim(line);
    if (text.starts_with("At line ")) {
      entry.places.push_back(PlaceIn(line));
      quotes_source = true;
    }
    if (text.starts_with("store ")) entry.writes = true;
    if (text.starts_with("First entity:")) first_group = After(line, "Group");
    if (text.starts_with("Second entity:"))
      entry.across_groups = After(line, "Group") != first_group;
  }
  return entries;
}

}  // namespace malibench

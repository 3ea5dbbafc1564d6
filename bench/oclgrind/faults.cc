#include "bench/oclgrind/faults.h"

#include <map>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/source/line_numbers.h"
#include "manifest/source/local_names.h"

namespace malibench {
namespace {

// Each buffer has its own value of an address's top bits, and a negative index borrows from them.
uint64_t BufferNumber(uint64_t address) { return (address + (uint64_t{1} << 47)) >> 48; }

KernelFault::Kind KindOf(const LogEntry& entry) {
  switch (entry.kind) {
    case LogEntry::kRace:
      return KernelFault::kRace;
    case LogEntry::kInvalidRead:
      return KernelFault::kStrayRead;
    case LogEntry::kInvalidWrite:
      return KernelFault::kStrayWrite;
    case LogEntry::kBadIndex:
    case LogEntry::kMisaligned:
      return entry.writes ? KernelFault::kStrayWrite : KernelFault::kStrayRead;
    case LogEntry::kBarrier:
    case LogEntry::kAsyncCopy:
      return KernelFault::kBarrier;
    default:
      return KernelFault::kUnsetValue;
  }
}

class Describer {
 public:
  Describer(const Kernel& kernel, const SampleLayout& layout)
      : kernel_(kernel),
        layout_(layout),
        local_names_(manifest::LocalNames(*kernel.program.source)) {}

  // The entries are of one fault, the first that was met first.
  KernelFault Describe(const std::vector<const LogEntry*>& entries) const {
    const LogEntry& first = *entries[0];
    const SourcePlace place =
        first.places.empty() ? SourcePlace{kernel_.program.file} : first.places[0];
    KernelFault fault{KindOf(first), "", place.file, place.line};
    for (const LogEntry* entry : entries) {
      if (fault.argument.empty() && (entry == &first || fault.kind != KernelFault::kUnsetValue))
        fault.argument = NameIn(*entry);
      for (const SourcePlace& other : entry->places) {
        if (other.file == place.file && other.line != place.line)
          AddOnce(fault.other_lines, other.line);
      }
    }
    std::ranges::sort(fault.other_lines);
    fault.text = Format("{}{}: {}", place.file, place.line > 0 ? Format(":{}", place.line) : "",
                        Sentence(first, fault));
    return fault;
  }

 private:
  std::string NameIn(const LogEntry& entry) const {
    if (const SampleBuffer* buffer = BufferAt(layout_, entry)) return buffer->name;
    if (entry.space != "local" && entry.kind != LogEntry::kBadIndex) return "";
    for (const SourcePlace& place : entry.places) {
      std::string name = manifest::NameAccessedAt(
          manifest::LineOf(*kernel_.program.source, place.file, place.line), place.column,
          local_names_);
      if (!name.empty()) return name;
    }
    return "";
  }

  static std::string MemoryWords(const LogEntry& entry, const std::string& name) {
    if (!name.empty())
      return Format("{}'{}'", entry.space == "local" ? "the local array " : "", name);
    if (entry.space == "local") return "a local array";
    if (entry.space == "private") return "a private array";
    return entry.space.empty() ? "an array" : "an image or a constant array";
  }

  std::string StrayWords(const LogEntry& entry, const KernelFault& fault) const {
    const char* verb = fault.kind == KernelFault::kStrayRead ? "reads" : "writes";
    if (entry.kind == LogEntry::kMisaligned)
      return Format("it {} through a pointer that is not aligned to its type", verb);
    if (!entry.space.empty() && entry.space != "private" && BufferNumber(entry.address) == 0)
      return Format("it {} through a null pointer", verb);
    const SampleBuffer* buffer = BufferAt(layout_, entry);
    if (buffer == nullptr)
      return Format("it {} outside {}", verb, MemoryWords(entry, fault.argument));
    const auto offset = static_cast<int64_t>(entry.address - buffer->address);
    const int64_t size = buffer->element_bytes;
    // A vector may start inside and end outside.
    const int64_t index = offset < 0
                              ? (offset - size + 1) / size
                              : std::max(offset, static_cast<int64_t>(buffer->allocated)) / size;
    return Format("it {} {}[{}], outside {} {} elements", verb, buffer->name, index,
                  buffer->is_view ? "the view's" : "its", buffer->bytes / buffer->element_bytes);
  }

  std::string Sentence(const LogEntry& entry, const KernelFault& fault) const {
    const std::string memory = MemoryWords(entry, fault.argument);
    const std::string lines = Format("line{} {}", fault.other_lines.size() > 1 ? "s" : "",
                                     fmt::join(fault.other_lines, ", "));
    const std::string also = fault.other_lines.empty() ? "" : Format(" It shows at {} too.", lines);
    switch (entry.kind) {
      case LogEntry::kRace:
        return Format(
            "a race on {}: {} use one element here{}, and at least one writes it, with {}.", memory,
            entry.across_groups ? "work-items of different groups" : "two work-items",
            fault.other_lines.empty() ? "" : " and at " + lines,
            entry.across_groups ? "no atomic. No barrier can order them"
                                : "no barrier or atomic to order them");
      case LogEntry::kUnsetStored:
        return Format("a value that was never set is written to {}.{}", memory, also);
      case LogEntry::kUnsetBranch:
        return "a value that was never set decides a branch." + also;
      case LogEntry::kUnsetIndex:
        return "a value that was never set is used as an index." + also;
      case LogEntry::kBarrier:
        return "only some of a group's work-items reach this barrier." + also;
      case LogEntry::kAsyncCopy:
        return "not all of a group's work-items make this copy alike and wait for it." + also;
      default:
        return StrayWords(entry, fault) + ".";
    }
  }

  const Kernel& kernel_;
  const SampleLayout& layout_;
  std::vector<std::string> local_names_;
};

// Entries with one key are of one fault.
std::string KeyOf(const LogEntry& entry) {
  const KernelFault::Kind kind = KindOf(entry);
  if (kind == KernelFault::kRace)
    return Format("race {} {}", entry.space, BufferNumber(entry.address));
  if (kind == KernelFault::kUnsetValue || kind == KernelFault::kBarrier) return NameOf(kind);
  const SourcePlace place = entry.places.empty() ? SourcePlace() : entry.places[0];
  const bool in_buffer = entry.space == "global" || entry.space == "constant";
  return Format("stray {} {} {}", place.line, place.file,
                in_buffer ? BufferNumber(entry.address) : 0);
}

}  // namespace

const SampleBuffer* BufferAt(const SampleLayout& layout, const LogEntry& entry) {
  if (entry.space != "global" && entry.space != "constant") return nullptr;
  return FindBy(layout.buffers, BufferNumber(entry.address),
                [](const SampleBuffer& buffer) { return BufferNumber(buffer.address); });
}

std::vector<KernelFault> FaultsIn(const std::vector<LogEntry>& entries, const Plan& plan,
                                  const Kernel& kernel, const SampleLayout& layout) {
  std::map<std::string, size_t> places;
  std::vector<std::vector<const LogEntry*>> groups;
  for (const LogEntry& entry : entries) {
    if (entry.kind == LogEntry::kGaveUp || entry.kind == LogEntry::kUnknown) continue;
    const auto [known, is_new] = places.try_emplace(KeyOf(entry), groups.size());
    if (is_new) groups.emplace_back();
    groups[known->second].push_back(&entry);
  }
  const Describer describer(kernel, layout);
  std::vector<KernelFault> faults =
      Mapped(groups, [&](const auto& group) { return describer.Describe(group); });
  for (KernelFault& fault : faults) {
    fault.meant =
        fault.kind == KernelFault::kRace &&
        Has(plan.verification.allowed_races, fault.argument.empty() ? "local" : fault.argument);
  }
  // A stray read gives an unset value, and so does a read that races with the write that sets it.
  const auto is_unset = [](const KernelFault& fault) {
    return fault.kind == KernelFault::kUnsetValue;
  };
  if (!std::ranges::all_of(
          faults, [&](const KernelFault& fault) { return is_unset(fault) || fault.meant; }))
    std::erase_if(faults, is_unset);
  return faults;
}

bool IsAmong(const KernelFault& fault, const std::vector<KernelFault>& known) {
  return std::ranges::any_of(known, [&](const KernelFault& one) {
    return one.kind == fault.kind && one.argument == fault.argument && one.file == fault.file &&
           (one.line == fault.line || Has(one.other_lines, fault.line));
  });
}

}  // namespace malibench

#include "kernels/spatter/suite.h"

#include <algorithm>
#include <map>

#include "base/format.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "kernels/plan/data.h"
#include "kernels/spatter/pattern.h"

namespace malibench {
namespace {

constexpr size_t kMaxEntries = 1000;
constexpr uint64_t kMaxSuiteIndices = 4 * kMaxPatternLength;
// A multi kernel's outer pattern, or a Laplacian that is cut, costs more than its used indices.
constexpr uint64_t kMaxExpandedIndices = 32 * kMaxPatternLength;

// Lists are written as arrays or as text, and numbers with or without quotes or a decimal point.
std::string AsText(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return Format("{:.17g}", value.get<double>());
  if (!value.is_array()) return JsonText(value);
  if (value.size() > kMaxPatternLength)
    throw InputError(Format("a list's length must be from 1 to {}.", kMaxPatternLength));
  std::vector<std::string> parts =
      Mapped(value, [&](const Json& part) { return part.is_array() ? "[...]" : AsText(part); });
  return Join(parts, ",");
}

std::string ListLabel(const std::vector<uint64_t>& offsets) {
  constexpr size_t kLongestSpelt = 8;
  if (offsets.size() <= kLongestSpelt) return Format("{}", fmt::join(offsets, ","));
  uint32_t hash = 1;
  for (const uint64_t offset : offsets) {
    hash = Mix(Mix(hash + static_cast<uint32_t>(offset)) + static_cast<uint32_t>(offset >> 32) + 1);
  }
  return Format("list-{}-{:08x}", offsets.size(), hash);
}

class EntryReader {
 public:
  EntryReader(const Json& entry, size_t entries) : entries_(entries) {
    static const std::vector<std::string> kKeys = Words(
        "kernel pattern pattern-gather pattern-scatter delta delta-gather delta-scatter count wrap "
        "nruns pattern-size boundary name seed local-work-size");
    if (!entry.is_object()) throw InputError(R"(it must be an object like {"pattern": "0,1,2"}.)");
    for (const auto& item : entry.items()) {
      const std::string key = Lower(Trim(item.key()));
      if (!Has(kKeys, key)) {
        throw InputError(
            Format("unknown key '{}'.{}", Excerpt(item.key()), DidYouMean(key, kKeys)));
      }
      // A null name is no name. Any other null would change what is measured on a guess.
      const bool unnamed = key == "name" && item.value().is_null();
      if (!fields_.emplace(key, unnamed ? "" : AsText(item.value())).second) {
        throw InputError(Format("'{}' is given twice.", key));
      }
    }
  }

  SpatterEntry Read() const {
    static const std::vector<std::string> kKernels = {"gather", "scatter", "gs", "multigather",
                                                      "multiscatter"};
    SpatterEntry entry{.kernel = Lower(Trim(Text("kernel", "gather"))),
                       .name = Text("name", ""),
                       .count = Number("count", 1024, 1),
                       .wrap = Number("wrap", 1, 1)};
    if (entry.kernel == "gather") {
      entry.from = Access("");
    } else if (entry.kernel == "scatter") {
      entry.to = Access("");
    } else if (entry.kernel == "multigather") {
      entry.from = Nested("-gather");
    } else if (entry.kernel == "multiscatter") {
      entry.to = Nested("-scatter");
    } else if (entry.kernel == "gs") {
      entry.from = Access("-gather");
      entry.to = Access("-scatter");
      if (entry.from.offsets.size() != entry.to.offsets.size()) {
        throw InputError("'pattern-gather' and 'pattern-scatter' must have the same length.");
      }
    } else {
      throw InputError(Format("unknown kernel '{}'.{} The kernels are {}.", Excerpt(entry.kernel),
                              DidYouMean(entry.kernel, kKernels), Join(kKernels, ", ")));
    }
    constexpr uint64_t kLargest = uint64_t{1} << 62;
    if (std::max({entry.RowBytes(), entry.from.delta, entry.to.delta}) > kLargest / entry.count) {
      throw InputError("its bytes or its indices overflow 64 bits. Lower 'count' or the delta.");
    }
    return entry;
  }

 private:
  std::string Text(const std::string& key, const char* otherwise) const {
    return fields_.contains(key) ? fields_.at(key) : otherwise;
  }

  uint64_t Number(const std::string& key, uint64_t otherwise, uint64_t least = 0) const {
    if (!fields_.contains(key)) return otherwise;
    const auto number = ParseCount(fields_.at(key));
    if (!number || *number < least || *number > kMaxPatternNumber) {
      throw InputError(Format("'{}' must be a whole number from {} to 2^48, not '{}'.", key, least,
                              Excerpt(fields_.at(key))));
    }
    return *number;
  }

  SparseAccess Access(const std::string& suffix) const {
    constexpr size_t kLongestLabel = 40;
    constexpr uint64_t kSpatterMemory = 65'000'000'000;
    const std::string key = "pattern" + suffix;
    if (!fields_.contains(key)) throw InputError(Format("its kernel needs '{}'.", key));
    const uint64_t size = Number("pattern-size", 0);
    const SpatterPattern pattern =
        ParsePattern(fields_.at(key), size > 0 ? size : kMaxPatternLength);
    if (size > pattern.length) {
      throw InputError(Format("'pattern-size' is more than the length of '{}'.", key));
    }
    SparseAccess access{pattern.indices, pattern.delta.value_or(Number("delta" + suffix, 8))};
    access.expanded = access.offsets.size() + pattern.discarded;
    uint64_t boundary = Number("boundary", 0);
    if (boundary == 0) boundary = (kSpatterMemory - 1) / 8 / entries_ / 2;
    if (std::ranges::max(access.offsets) >= boundary) {
      for (uint64_t& offset : access.offsets) offset %= boundary;
      access.folded_at = boundary;
    }
    const bool as_generated = access.offsets.size() == pattern.length && access.folded_at == 0 &&
                              !pattern.generator.empty() &&
                              pattern.generator.size() <= kLongestLabel;
    access.label = as_generated ? pattern.generator : ListLabel(access.offsets);
    return access;
  }

  SparseAccess Nested(const std::string& suffix) const {
    const SparseAccess outer = Access("");
    SparseAccess inner = Access(suffix);
    for (uint64_t& offset : inner.offsets) {
      if (offset >= outer.offsets.size()) {
        throw InputError(Format("'pattern{}' holds {}, but 'pattern' has only {} indices.", suffix,
                                offset, outer.offsets.size()));
      }
      offset = outer.offsets[static_cast<size_t>(offset)];
    }
    return {inner.offsets,
            outer.delta,
            outer.label,
            inner.label,
            std::max(outer.folded_at, inner.folded_at),
            outer.expanded + inner.expanded};
  }

  std::map<std::string, std::string> fields_;
  size_t entries_;
};

}  // namespace

std::vector<SpatterEntry> ParseSuite(const Json& suite) {
  if (!suite.is_array() || suite.empty() || suite.size() > kMaxEntries) {
    throw InputError(
        Format(R"(a suite is an array of 1 to {} entries, like [{{"pattern": "UNIFORM:8:1:NR"}}].)",
               kMaxEntries));
  }
  std::vector<SpatterEntry> entries;
  uint64_t indices = 0;
  uint64_t expanded = 0;
  for (const Json& entry : suite) {
    try {
      entries.push_back(EntryReader(entry, suite.size()).Read());
    } catch (const InputError& error) {
      throw InputError(Format("entry {}: {}", entries.size() + 1, error.what()));
    }
    indices += entries.back().length();
    if (indices > kMaxSuiteIndices) {
      throw InputError(
          Format("the suite's patterns pass the limit of {} indices. Split it.", kMaxSuiteIndices));
    }
    expanded += entries.back().from.expanded + entries.back().to.expanded;
    if (expanded > kMaxExpandedIndices) {
      throw InputError(
          Format("the suite takes more than the limit of {} indices to expand. Split it.",
                 kMaxExpandedIndices));
    }
  }
  return entries;
}

std::optional<std::string> DescribeFolding(const Json& suite) {
  if (suite.is_null()) return std::nullopt;
  std::map<uint64_t, std::vector<size_t>> folded;
  size_t number = 0;
  for (const SpatterEntry& entry : ParseSuite(suite)) {
    ++number;
    if (entry.FoldedAt() != 0) folded[entry.FoldedAt()].push_back(number);
  }
  if (folded.empty()) return std::nullopt;
  std::vector<std::string> parts;
  parts.reserve(folded.size());
  for (const auto& [boundary, numbers] : folded) {
    parts.push_back(Format("modulo {} in {} {}", boundary, numbers.size() > 1 ? "entries" : "entry",
                           fmt::join(numbers, ", ")));
  }
  return "indices were folded by Spatter's boundary: " + Excerpt(Join(parts, "; "), 300);
}

}  // namespace malibench

#include "kernels/manifest/contents.h"

#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/format.h"
#include "kernels/manifest/data_file.h"

namespace malibench::manifest {
namespace {

Contents FromBits(Element type, std::function<uint64_t(uint32_t)> bits_at) {
  return [size = BytesOf(type), bits_at = std::move(bits_at)](uint32_t first,
                                                              std::span<std::byte> bytes) {
    for (size_t at = 0; at < bytes.size(); at += size) {
      const uint64_t bits = bits_at(first++);
      std::memcpy(&bytes[at], &bits, size);
    }
  };
}

uint64_t BitsAt(const Contents& contents, Element type, uint32_t i) {
  uint64_t bits = 0;
  contents(i, std::as_writable_bytes(std::span(&bits, 1)).first(BytesOf(type)));
  return bits;
}

DataFile OpenNamed(const Entry& entry, Element type, FileSet& files) {
  const auto file = files.Find(entry.Text());
  if (!file)
    entry.Refuse(Format("there is no file {}. Paths are relative to the manifest.", entry.text));
  try {
    return OpenDataFile(*file, type);
  } catch (const InputError& error) {
    entry.Refuse(Format("{}: {}", entry.text, error.what()));
  }
}

Contents FromFile(const Entry& entry, FileSet& files, const ArraySpec& array) {
  const DataFile data = OpenNamed(entry, array.type, files);
  if (data.count != array.count) {
    entry.Refuse(Format(
        "{} holds {} values of type {}, and '{}' needs {}. Change the file or the argument's size.",
        entry.text, data.count, NameOf(array.type), array.name, array.count));
  }
  return data.contents;
}

Contents FromFormula(const Formula& formula, const ArraySpec& array) {
  return FromBits(array.type, [formula, type = array.type](uint32_t i) {
    const Number number = formula.At({}, i);
    if (!IsReal(type) && !(std::abs(number.real) < 0x1p63))
      formula.entry().Refuse(Format("'{}' is {} at i = {}, which no integer can hold.",
                                    formula.entry().key, number.real, i));
    return BitsOf(number, type);
  });
}

// An index that runs off an array nearly always does so at one end.
void TryEnds(const Contents& contents, const ArraySpec& array) {
  for (const uint64_t i : {uint64_t{0}, array.count - 1})
    BitsAt(contents, array.type, static_cast<uint32_t>(i));
}

// The high end itself is never drawn.
bool Holds(Element type, Number low, Number high) {
  const auto stored = [&](Number number) { return NumberIn(type, BitsOf(number, type)); };
  if (IsReal(type)) return std::isfinite(stored(low)) && std::isfinite(stored(high));
  if (low.is_real || high.is_real) return false;
  const Number last = Number::Whole(high.whole - 1);
  return stored(low) == low.AsReal() && stored(last) == last.AsReal();
}

Contents Random(const Entry* range, const Names& names, uint32_t salt, Element type) {
  const Noise<uint64_t> noise{salt};
  if (range == nullptr && !IsReal(type)) {
    // The top two bits stay clear, so that an expression can add or double 64-bit values.
    return FromBits(type, [=](uint32_t i) { return noise(i) & (UINT64_MAX >> 2); });
  }
  Number low = Number::Whole(0);
  Number high = Number::Whole(1);
  if (range != nullptr) {
    const std::vector<Entry> ends = range->Items();
    if (ends.size() != 2) range->Refuse("'range' takes two ends, such as [0, \"N\"].");
    low = names.OfSizes(ends[0]).At();
    high = names.OfSizes(ends[1]).At();
    const bool ordered =
        low.AsReal() < high.AsReal() && std::isfinite(high.AsReal() - low.AsReal());
    if (!ordered || !Holds(type, low, high))
      range->Refuse(Format("'range' must rise, and its ends must fit the type {}.", NameOf(type)));
  }
  if (!IsReal(type)) {
    const auto start = static_cast<uint64_t>(low.whole);
    const uint64_t span = static_cast<uint64_t>(high.whole) - start;
    return FromBits(type, [=](uint32_t i) { return start + noise(i) % span; });
  }
  // Never the low end itself, which is most often a zero that would hide a fault or be divided by.
  return FromBits(type, [=, start = low.AsReal(), span = high.AsReal() - low.AsReal()](uint32_t i) {
    const int bits = type == Element::kHalf ? 11 : 24;
    const double share = std::ldexp(static_cast<double>(noise(i) >> (64 - bits) | 1), -bits);
    return BitsOf(Number::Real(start + span * share), type);
  });
}

double ToleranceOf(const Entry* entry, const Names& names) {
  const double tolerance = entry != nullptr ? names.OfSizes(*entry).At().AsReal() : 0;
  if (entry != nullptr && (tolerance < 0 || !std::isfinite(tolerance)))
    entry->Refuse(Format("'{}' must be a finite number of 0 or more, such as 1e-5.", entry->key));
  return tolerance;
}

void RefuseBoth(const Entry& argument, const char* first, const char* second) {
  if (argument.Find(first) != nullptr && argument.Find(second) != nullptr)
    argument.Find(second)->Refuse(Format("'{}' cannot go with '{}'. Keep one.", second, first));
}

}  // namespace

std::optional<uint64_t> CountInFile(const Entry& argument, Element type, FileSet& files) {
  for (const char* key : {"file", "expect_file"}) {
    if (const Entry* entry = argument.Find(key)) return OpenNamed(*entry, type, files).count;
  }
  return std::nullopt;
}

void SetInitial(const Entry& argument, const Names& names, FileSet& files, uint32_t salt,
                ArraySpec& array) {
  RefuseBoth(argument, "file", "fill");
  RefuseBoth(argument, "file", "range");
  const Entry* fill = argument.Find("fill");
  const Entry* range = argument.Find("range");
  if (const Entry* file = argument.Find("file")) {
    array.initial = FromFile(*file, files, array);
  } else if (fill != nullptr && fill->text != "random") {
    RefuseBoth(argument, "fill", "range");
    array.initial = FromFormula(names.OfIndex(*fill, {}), array);
    TryEnds(array.initial, array);
  } else if (fill != nullptr || range != nullptr || !argument.IsSet("output")) {
    array.initial = Random(range, names, salt, array.type);
  }
}

void SetExpected(const Entry& argument, const Names& names, FileSet& files, const Arrays& inputs,
                 ArraySpec& array) {
  RefuseBoth(argument, "expect", "expect_file");
  const Within within{ToleranceOf(argument.Find("tolerance"), names),
                      ToleranceOf(argument.Find("absolute_tolerance"), names)};
  // For reals even no tolerance compares values, so that 0 equals -0.
  if (IsReal(array.type) || within.tolerance > 0 || within.absolute > 0) array.check = within;
  array.allow_non_finite = argument.IsSet("allow_non_finite");
  if (const Entry* file = argument.Find("expect_file"))
    array.expected = FromFile(*file, files, array);
  if (const Entry* expect = argument.Find("expect"))
    array.expected = FromFormula(names.OfIndex(*expect, inputs), array);
  if (const Entry* written = argument.Find("written")) {
    if (!array.expected)
      written->Refuse(
          "'written' goes with 'expect' or 'expect_file'. A reference shows by itself what it "
          "leaves alone.");
    const auto left_alone = [formula = names.OfIndex(*written, inputs)](uint32_t i) {
      return !formula.At({}, i).IsTrue();
    };
    array.expected = FromBits(array.type, [left_alone, before = array.initial,
                                           after = array.expected, type = array.type](uint32_t i) {
      if (!left_alone(i)) return BitsAt(after, type, i);
      return before ? BitsAt(before, type, i) : 0;
    });
    array.left_alone = left_alone;
  }
  if (array.expected) TryEnds(array.expected, array);
}

Indexable AsIndexable(const ArraySpec& array) {
  return {IsReal(array.type), [name = array.name, count = array.count, type = array.type,
                               initial = array.initial](int64_t i) {
            if (i < 0 || static_cast<uint64_t>(i) >= count)
              throw InputError(Format("{}[{}] is outside its {} elements", name, i, count));
            return NumberOfBits(BitsAt(initial, type, static_cast<uint32_t>(i)), type);
          }};
}

}  // namespace malibench::manifest

#include "manifest/data/contents.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/format.h"
#include "manifest/data/data_file.h"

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

// Vectors of three, with a fourth lane of 0 after each.
Contents Padded(const Contents& packed, uint32_t size) {
  return [=](uint32_t first, std::span<std::byte> bytes) {
    const auto packed_place = [](size_t i) { return i / 4 * 3 + i % 4; };
    const size_t end = first + bytes.size() / size;
    const size_t start = packed_place(first);
    std::vector<std::byte> values((packed_place(end) - start) * size);
    packed(static_cast<uint32_t>(start), values);
    std::ranges::fill(bytes, std::byte{0});
    for (size_t i = first; i < end; ++i) {
      if (i % 4 != 3)
        std::memcpy(&bytes[(i - first) * size], &values[(packed_place(i) - start) * size], size);
    }
  };
}

Contents FromFile(const Entry& entry, FileSet& files, const ArraySpec& array) {
  const DataFile data = OpenNamed(entry, array.type, files);
  files.data_checks.push_back(data.require_unchanged);
  if (array.lanes == 3 && data.count == array.count / 4 * 3 && data.columns != 4)
    return Padded(data.contents, BytesOf(array.type));
  if (array.lanes == 3 && data.columns == 3) {
    entry.Refuse(Format("{} holds {} vectors, and '{}' needs {}. Change the file or the 'count'.",
                        entry.text, data.count / 3, array.name, array.count / 4));
  }
  if (data.count != array.count) {
    entry.Refuse(Format(
        "{} holds {} values of type {}, and '{}' needs {}. Change the file or the argument's size.",
        entry.text, data.count, NameOf(array.type), array.name, array.count));
  }
  return data.contents;
}

// With the padding that its vectors take in a buffer.
uint64_t ElementsIn(const Entry& entry, const DataFile& data, DataType type) {
  if (type.lanes == 3) {
    const bool packed = data.columns == 3 || (data.columns != 4 && data.count % 4 != 0);
    if (data.columns != 3 && data.columns != 4 && data.count % 12 == 0)
      entry.Refuse(
          Format("{} may hold {} vectors of three values, or {} that are padded to four. "
                 "Say which with 'count'.",
                 entry.text, data.count / 3, data.count / 4));
    if (!packed) return data.count;
    if (data.count % 3 == 0) return data.count / 3 * 4;
  }
  if (data.count % type.lanes != 0)
    entry.Refuse(Format("the {} values of {} are no whole number of {}s. Check 'type'.", data.count,
                        entry.text, type.Name()));
  if (data.columns == 3 && type.lanes > 3)
    entry.Refuse(
        Format("{} has rows of 3 values, and a {} takes {}. Pad its rows with numpy.pad; "
               "or, to take its values in order all the same, give a 'count'.",
               entry.text, type.Name(), type.lanes));
  return data.count;
}

Contents FromFormula(const Formula& formula, const ArraySpec& array, bool skips_padding = false) {
  return FromBits(array.type, [=, type = array.type](uint32_t i) -> uint64_t {
    if (skips_padding && i % 4 == 3) return 0;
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

bool IsRandom(const Entry& argument) {
  if (const Entry* fill = argument.Find("fill")) return fill->text == "random";
  return argument.Find("file") == nullptr &&
         (argument.Find("range") != nullptr || !argument.IsSet("output"));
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

std::optional<uint64_t> CountInFile(const Entry& argument, DataType type, FileSet& files) {
  for (const char* key : {"file", "expect_file"}) {
    if (const Entry* entry = argument.Find(key))
      return ElementsIn(*entry, OpenNamed(*entry, type.element, files), type);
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
  } else if (IsRandom(argument)) {
    array.initial = RandomContents(range, names, salt, array, InputSet::kTimed);
  }
}

Contents SecondInitial(const Entry& argument, const Names& names, uint32_t salt,
                       const ArraySpec& array, InputSet set) {
  if (!IsRandom(argument)) return nullptr;
  return RandomContents(argument.Find("range"), names, salt, array, set);
}

bool GainsNegativeValues(const Entry& argument, Element type) {
  return IsRandom(argument) && argument.Find("range") == nullptr &&
         (IsReal(type) || BytesOf(type) == 8);
}

void SetExpected(const Entry& argument, const Names& names, FileSet& files, const Arrays& inputs,
                 ArraySpec& array) {
  RefuseBoth(argument, "expect", "expect_file");
  const Within within{ToleranceOf(argument.Find("tolerance"), names),
                      ToleranceOf(argument.Find("absolute_tolerance"), names),
                      ToleranceOf(argument.Find("scale_tolerance"), names)};
  // For reals even no tolerance compares values, so that 0 equals -0.
  if (IsReal(array.type) || within.tolerance > 0 || within.absolute > 0 ||
      within.scale_tolerance > 0)
    array.check = within;
  array.allow_non_finite = argument.IsSet("allow_non_finite");
  if (const Entry* file = argument.Find("expect_file"))
    array.expected = FromFile(*file, files, array);
  if (const Entry* expect = argument.Find("expect"))
    array.expected = FromFormula(names.OfIndex(*expect, inputs), array, array.lanes == 3);
  if (const Entry* written = argument.Find("written")) {
    if (!array.expected)
      written->Refuse(
          "'written' goes with 'expect' or 'expect_file'. A reference shows by itself what it "
          "leaves alone.");
    const auto left_alone = [formula = names.OfIndex(*written, inputs),
                             padded = array.lanes == 3](uint32_t i) {
      return (!padded || i % 4 != 3) && !formula.At({}, i).IsTrue();
    };
    array.expected = FromBits(array.type, [left_alone, before = array.initial,
                                           after = array.expected, type = array.type](uint32_t i) {
      if (!left_alone(i)) return BitsAt(after, type, i);
      return before ? BitsAt(before, type, i) : 0;
    });
    array.left_alone = left_alone;
  }
}

void TryExpected(const ArraySpec& array) {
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

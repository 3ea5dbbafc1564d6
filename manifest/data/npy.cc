#include "manifest/data/npy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "kernels/plan/array.h"

namespace malibench::manifest {
namespace {

// In the order of Element.
constexpr auto kNpyTypes =
    std::to_array<std::pair<std::string_view, const char*>>({{"i1", "int8"},
                                                             {"u1", "uint8"},
                                                             {"i2", "int16"},
                                                             {"u2", "uint16"},
                                                             {"i4", "int32"},
                                                             {"u4", "uint32"},
                                                             {"i8", "int64"},
                                                             {"u8", "uint64"},
                                                             {"f2", "float16"},
                                                             {"f4", "float32"},
                                                             {"f8", "float64"}});

[[noreturn]] void RefuseHeader() {
  throw InputError("its header is damaged. Write it again with numpy.save.");
}

// The header is a Python dictionary. This is the text between two marks, just after the key.
std::string_view HeaderValue(std::string_view header, std::string_view key, std::string_view open,
                             std::string_view close) {
  const std::string start = Format("'{}':{}", key, open);
  const size_t at = header.find(start);
  if (at == std::string::npos) RefuseHeader();
  header.remove_prefix(at + start.size());
  if (header.find_first_of(close) == std::string::npos) RefuseHeader();
  return header.substr(0, header.find_first_of(close));
}

}  // namespace

const char* NumpyName(Element type) { return kNpyTypes.at(static_cast<size_t>(type)).second; }

std::string NpyHeaderFor(Element type, uint64_t count) {
  constexpr char kTextBytes = 118;  // The data then start at 128.
  const std::string text = Format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({},), }}",
                                  kNpyTypes.at(static_cast<size_t>(type)).first, count);
  return std::string(kNpyMagic) + std::string{1, 0, kTextBytes, 0} +
         Format("{:{}}\n", text, kTextBytes - 1);
}

NpyHeader ParseNpyHeader(std::string_view start) {
  constexpr size_t kLengthAt = 8;
  if (!start.starts_with(kNpyMagic) || start.size() < kLengthAt + 4) RefuseHeader();
  const size_t length_bytes = start[kNpyMagic.size()] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &start[kLengthAt], length_bytes);
  NpyHeader result{.data_offset = uint64_t{kLengthAt} + length_bytes + length};
  if (result.data_offset > start.size()) RefuseHeader();
  std::string header(start.substr(kLengthAt + length_bytes, length));
  std::erase(header, ' ');
  std::ranges::replace(header, '"', '\'');

  const std::string_view type =
      Contains(header, "'descr':[") ? "records" : HeaderValue(header, "descr", "'", "'");
  const std::string_view code = type.substr(std::min<size_t>(1, type.size()));
  const auto* known = std::ranges::find(kNpyTypes, code == "b1" ? "u1" : code,
                                        [](const auto& one) { return one.first; });
  if (code == "c8" || code == "c16") {
    const char* part = code == "c8" ? "float" : "double";
    throw InputError(Format(
        "it holds complex numbers. Save its view(numpy.{}), which keeps both parts, and write "
        "type = \"{}2\".",
        code == "c8" ? "float32" : "float64", part));
  }
  if (type == "records")
    throw InputError(
        "it holds records, not plain numbers. Save its view(numpy.uint8), and write type = "
        "\"uchar\".");
  if (known == kNpyTypes.end())
    throw InputError(Format(
        "it holds '{}', not plain numbers. Convert it with astype before saving.", Excerpt(type)));
  result.type = static_cast<Element>(known - kNpyTypes.begin());
  result.big_endian = type.starts_with('>');

  int sides = 0;
  int long_sides = 0;
  for (const std::string& side : Split(HeaderValue(header, "shape", "(", ")"), ',')) {
    if (side.empty()) continue;
    const auto extent = ParseCount(side.ends_with('L') ? side.substr(0, side.size() - 1) : side);
    if (!extent) RefuseHeader();
    result.count *= std::min(*extent, kMaxElements + 1);
    if (result.count > kMaxElements)
      throw InputError(Format("it has more than the limit of {} elements.", kMaxElements));
    result.columns = ++sides > 1 ? *extent : 0;
    long_sides += *extent > 1 ? 1 : 0;
  }
  if (HeaderValue(header, "fortran_order", "", ",}") != "False" && long_sides > 1)
    throw InputError("it is in Fortran's order. Save numpy.ascontiguousarray of it.");
  return result;
}

}  // namespace malibench::manifest

#include "manifest/by_value.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench::manifest {
namespace {

std::string LaneBytes(const Formula& formula, const Configuration& config, Element type) {
  const Number number = formula.At(config);
  const bool huge = !IsReal(type) && !(std::abs(number.real) < 0x1p63);
  const uint64_t bits = huge ? 0 : BitsOf(number, type);
  if (!IsReal(type) && (huge || NumberIn(type, bits) != number.AsReal()))
    formula.entry().Refuse(
        Format("{} does not fit the type {}. Change one of them.", number.Text(), NameOf(type)));
  return {reinterpret_cast<const char*>(&bits), BytesOf(type)};
}

void PadTo(size_t alignment, std::string& bytes) {
  bytes.resize(static_cast<size_t>(RoundUp(bytes.size(), alignment)));
}

// A scalar or a vector, or else a struct of others.
struct Field {
  std::optional<Scalar> value;
  std::vector<Field> fields;
};

std::vector<Field> ReadFields(const Entry& list, const Names& names) {
  constexpr const char* kCure = "Write each field as { type = \"int\", value = 1 }.";
  std::vector<Field> fields;
  for (const Entry& field : list.Items()) {
    if (field.kind != Entry::kTable) field.Refuse(Format("this is not a field. {}", kCure));
    field.Allow({"type", "value", "fields"}, "a field of a struct");
    const Entry& type = field.Need("type", kCure);
    if (type.Text() == "struct") {
      field.Allow({"type", "fields"}, "a struct within a struct");
      fields.push_back({{}, ReadFields(field.Need("fields", kCure), names)});
    } else if (DataTypeNamed(type.text)) {
      field.Allow({"type", "value"}, "a scalar or a vector within a struct");
      fields.push_back({ReadScalar(field.Need("value", kCure), TypeOf(type), names)});
    } else {
      type.Refuse(
          "a field is a scalar, a vector or a \"struct\". List an array's elements one by one.");
    }
  }
  if (fields.empty()) list.Refuse(Format("this struct is empty. {}", kCure));
  return fields;
}

// The values of a flat list from `next` on, in the structs that the source puts them in.
std::vector<Field> Nested(const std::vector<Field>& flat, const std::vector<StructField>& in_source,
                          size_t& next) {
  std::vector<Field> fields;
  for (const StructField& field : in_source) {
    if (!field.fields.empty()) {
      fields.push_back({{}, Nested(flat, field.fields, next)});
    } else if (next++ < flat.size()) {
      fields.push_back(flat[next - 1]);
    }
  }
  return fields;
}

// Its bytes, and its alignment.
std::pair<std::string, size_t> LaidOut(const Field& field, const Configuration& config) {
  std::string bytes = field.value ? field.value->bytes(config) : "";
  size_t alignment = std::max<size_t>(1, bytes.size());
  for (const Field& inner : field.fields) {
    const auto [own_bytes, own_alignment] = LaidOut(inner, config);
    alignment = std::max(alignment, own_alignment);
    PadTo(own_alignment, bytes);
    bytes += own_bytes;
  }
  PadTo(alignment, bytes);
  return {bytes, alignment};
}

}  // namespace

DataType TypeOf(const Entry& type) {
  const auto known = DataTypeNamed(type.Text());
  if (!known) {
    type.Refuse(
        Format("'{}' is not a type. Write one of OpenCL's, such as \"float\" or \"uchar4\", with "
               "no *; or \"image2d\", \"image3d\", \"image1d_buffer\", \"sampler\" or \"struct\".",
               Excerpt(type.text)));
  }
  return *known;
}

Scalar ReadScalar(const Entry& value, DataType type, const Names& names) {
  std::vector<Formula> lanes =
      Mapped(value.Items(), [&](const Entry& item) { return names.OfStep(item); });
  if (lanes.size() != type.lanes)
    value.Refuse(Format("a {} takes {} value{}, and this has {}.", type.Name(), type.lanes,
                        type.lanes > 1 ? "s in a list" : "", lanes.size()));
  return {type.element, [=](const Configuration& config) {
            std::string bytes;
            for (const Formula& lane : lanes) bytes += LaneBytes(lane, config, type.element);
            bytes.resize(type.bytes());
            return bytes;
          }};
}

Scalar ReadHex(const Entry& hex) {
  const std::string& digits = hex.Text();
  if (digits.empty() || digits.size() % 2 != 0 ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    hex.Refuse("'hex' takes two hexadecimal digits for each byte, such as \"0000803f\" for 1.0f.");
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2)
    bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  return {Element::kUchar, [bytes](const Configuration&) { return bytes; }};
}

Scalar ReadStruct(const Entry& list, const Names& names,
                  const std::vector<StructField>& in_source) {
  Field whole{{}, ReadFields(list, names)};
  size_t leaves = 0;
  std::vector<Field> nested = Nested(whole.fields, in_source, leaves);
  const auto is_leaf = [](const Field& field) { return field.value.has_value(); };
  if (leaves == whole.fields.size() && std::ranges::all_of(whole.fields, is_leaf))
    whole.fields = std::move(nested);
  Scalar scalar(Element::kUchar,
                [whole](const Configuration& config) { return LaidOut(whole, config).first; });
  scalar.is_struct = true;
  return scalar;
}

}  // namespace malibench::manifest

#include "kernels/manifest/by_value.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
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

}  // namespace

DataType TypeOf(const Entry& type) {
  const auto known = DataTypeNamed(type.Text());
  if (!known) {
    type.Refuse(
        Format("'{}' is not a type. Write one of OpenCL's, such as \"float\" or \"uchar4\", with "
               "no *; or \"image2d\", \"sampler\" or \"struct\".",
               Excerpt(type.text)));
  }
  return *known;
}

Scalar ReadScalar(const Entry& value, DataType type, const Names& names) {
  std::vector<Formula> lanes;
  for (const Entry& item : value.Items()) lanes.push_back(names.OfParameters(item));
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

Scalar ReadStruct(const Entry& fields, const Names& names) {
  constexpr const char* kCure = "Write each field as { type = \"int\", value = 1 }.";
  std::vector<Scalar> values;
  for (const Entry& field : fields.Items()) {
    if (field.kind != Entry::kTable) field.Refuse(Format("this is not a field. {}", kCure));
    field.Allow({"type", "value"}, "a field of a struct");
    const Entry& type = field.Need("type", kCure);
    if (!DataTypeNamed(type.Text()))
      type.Refuse("a field is a scalar or a vector. List the parts of any other one by one.");
    values.push_back(ReadScalar(field.Need("value", kCure), TypeOf(type), names));
  }
  if (values.empty()) fields.Refuse(Format("this struct is empty. {}", kCure));
  return {Element::kUchar, [values](const Configuration& config) {
            std::string bytes;
            size_t widest = 1;
            for (const Scalar& value : values) {
              const std::string field = value.bytes(config);
              widest = std::max(widest, field.size());
              PadTo(field.size(), bytes);
              bytes += field;
            }
            PadTo(widest, bytes);
            return bytes;
          }};
}

}  // namespace malibench::manifest

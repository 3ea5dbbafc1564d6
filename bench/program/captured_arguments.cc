#include "bench/program/captured_arguments.h"

#include <cmath>
#include <numeric>

#include "CL/cl.h"
#include "manifest/draft/toml_text.h"
#include "manifest/image_argument.h"
#include "manifest/signature_check.h"
#include "manifest/source/tokens.h"

namespace malibench {
namespace {

using intercept::ArgumentRecord;
using manifest::DataType;
using manifest::Line;
using manifest::Quoted;

std::string FormatNameOf(const intercept::ImageRecord& image) {
  constexpr auto kOrders = std::to_array<uint32_t>({CL_R, CL_RG, CL_RGBA});
  const std::map<uint32_t, const char*> types = {
      {CL_SIGNED_INT8, "char"},      {CL_UNSIGNED_INT8, "uchar"}, {CL_SIGNED_INT16, "short"},
      {CL_UNSIGNED_INT16, "ushort"}, {CL_SIGNED_INT32, "int"},    {CL_UNSIGNED_INT32, "uint"},
      {CL_HALF_FLOAT, "half"},       {CL_FLOAT, "float"}};
  const size_t order = IndexOf(kOrders, image.order);
  const bool is_normalised = image.channel == CL_UNORM_INT8 || image.channel == CL_UNORM_INT16;
  if (order == kOrders.size() || !(is_normalised || types.contains(image.channel)))
    throw std::runtime_error(Format("a manifest has no image of the order {:#x} and the type {:#x}",
                                    image.order, image.channel));
  if (is_normalised)
    return Format("{}{}", std::array{"r", "rg", "rgba"}.at(order),
                  image.channel == CL_UNORM_INT8 ? 8 : 16);
  return Format("{}{}", types.at(image.channel), std::array{"", "2", "4"}.at(order));
}

Element ElementOf(const intercept::ImageRecord& image) {
  return manifest::ImageFormatNamed(FormatNameOf(image)).value().element;
}

std::string ImageLines(const intercept::ImageRecord& image) {
  std::string text =
      Line("type = " +
           Quoted(std::array{"image1d_buffer", "image2d", "image3d"}.at(image.sides.size() - 1))) +
      Line("format = " + Quoted(FormatNameOf(image)));
  for (size_t i = 0; i < image.sides.size(); ++i)
    text += Line(Format("{} = {}", std::array{"width", "height", "depth"}.at(i), image.sides[i]));
  return text;
}

std::string SamplerLines(const intercept::SamplerRecord& sampler) {
  constexpr std::array kAddresses = {"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
  if (sampler.address - CL_ADDRESS_NONE >= kAddresses.size())
    throw std::runtime_error("the driver does not describe its sampler");
  return Line("type = \"sampler\"") +
         Line("address = " + Quoted(kAddresses.at(sampler.address - CL_ADDRESS_NONE))) +
         Line("filter = " + Quoted(sampler.linear ? "linear" : "nearest")) +
         Line(Format("normalized = {}", sampler.normalized));
}

// Nothing, if no number in a manifest would give those very bits.
std::optional<std::string> NumberText(Element type, uint64_t bits) {
  const double number = NumberIn(type, bits);
  if (!std::isfinite(number) || (number == 0 && bits != 0)) return std::nullopt;
  if (type == Element::kFloat) return Format("{}", static_cast<float>(number));
  if (IsReal(type)) return Format("{}", number);
  return std::abs(number) < 0x1p53 ? std::optional(Format("{:.0f}", number)) : std::nullopt;
}

std::string ValueLines(const ArgumentRecord& argument, std::optional<DataType> type) {
  const auto bytes = std::as_bytes(std::span(argument.value));
  std::vector<std::string> lanes;
  for (uint32_t i = 0; type && type->bytes() == bytes.size() && i < type->lanes; ++i) {
    if (const auto text = NumberText(type->element, BitsIn(bytes, type->element, i)))
      lanes.push_back(*text);
  }
  if (!type || lanes.size() != type->lanes)
    return Line(Format("hex = \"{:02x}\"", fmt::join(argument.value, "")));
  return Line("type = " + Quoted(type->Name())) +
         Line("value = " + (lanes.size() == 1 ? lanes[0] : "[" + Join(lanes, ", ") + "]"));
}

class ArgumentWriter {
 public:
  ArgumentWriter(const intercept::Snapshot& snapshot, const std::string& source,
                 const Outputs& outputs, CaptureFolder& folder)
      : snapshot_(snapshot), source_(source), outputs_(outputs), folder_(folder) {}

  CapturedArguments Write() {
    for (const ArgumentRecord& argument : snapshot_.arguments) {
      std::string name = manifest::IsIdentifier(argument.name) ? argument.name : "argument";
      while (Has(result_.names, name)) name += "_";
      result_.names.push_back(name);
    }
    for (size_t i = 0; i < snapshot_.arguments.size(); ++i) {
      const ArgumentRecord& argument = snapshot_.arguments[i];
      AddTable(result_.names[i], argument.type, LinesOf(argument));
    }
    return result_;
  }

 private:
  void AddTable(const std::string& name, const std::string& comment, const std::string& lines) {
    result_.tables += "\n" + Line("[[argument]]", comment) + Line("name = " + Quoted(name)) + lines;
  }

  std::optional<DataType> DeclaredType(const ArgumentRecord& argument) const {
    return manifest::TypeInSource(argument.type.substr(0, argument.type.find('*')), source_);
  }

  // The pointer's own type, or a smaller one where that does not divide `bytes`.
  DataType TypeFor(const ArgumentRecord& argument, uint64_t bytes) const {
    const DataType own = argument.image
                             ? DataType{ElementOf(*argument.image)}
                             : DeclaredType(argument).value_or(DataType{Element::kUchar});
    if (bytes % own.bytes() == 0) return own;
    return {bytes % BytesOf(own.element) == 0 ? own.element : Element::kUchar};
  }

  std::string CountLines(const ArgumentRecord& argument, DataType type, uint64_t bytes) const {
    return Line("type = " + Quoted(type.Name())) +
           Line(Format("count = {}", bytes / type.bytes())) + CastLine(argument, type);
  }

  std::string CastLine(const ArgumentRecord& argument, DataType type) const {
    const auto declared = DeclaredType(argument);
    return declared && declared->Name() != type.Name() ? Line("cast = true") : "";
  }

  std::string DataLines(uint32_t place, Element type) {
    const intercept::ArrayRecord& array = snapshot_.arrays.at(place);
    const auto file = [&](const char* key, const std::string& hash) {
      return Line(Format("{} = {}", key, Quoted(folder_.AddArray(hash, array.bytes, type))));
    };
    if (!outputs_.arrays.contains(place)) return file("file", array.before);
    // Poison in an array that the kernel reads could be taken for a count or an index.
    std::string text = !array.readable ? ""
                       : outputs_.start_as_zeros || array.starts_as_zeros
                           ? Line("fill = \"0\"")
                           : file("file", array.before);
    text += Line("output = true") + file("expect_file", array.after);
    if (outputs_.in_any_order) text += Line("match = \"unordered\"", "Atomics decide the order.");
    if (outputs_.tolerance && IsReal(type))
      text += Line(Format("tolerance = {}", *outputs_.tolerance)) +
              Line(Format("scale_tolerance = {}", *outputs_.tolerance));
    return text;
  }

  // Arguments that share memory are views of one buffer, which is declared before the first.
  std::string ViewLines(const ArgumentRecord& argument,
                        const std::vector<ArgumentRecord>& sharing) {
    const uint64_t bytes = snapshot_.arrays.at(argument.array).bytes;
    uint64_t divisor = bytes;
    for (const ArgumentRecord& one : sharing)
      divisor = std::gcd(std::gcd(divisor, one.bytes), one.offset);
    const DataType type = TypeFor(sharing[0], divisor);
    std::string name = Format("shared_{}", argument.array);
    while (Has(result_.names, name)) name += "_";
    if (declared_.insert(argument.array).second)
      AddTable(name, "", CountLines({}, type, bytes) + DataLines(argument.array, type.element));
    return Line("same_as = " + Quoted(name)) + Line("elementwise = true") +
           Line(Format("offset = {}", argument.offset / type.bytes())) +
           (argument.image ? ImageLines(*argument.image)
                           : Line(Format("count = {}", argument.bytes / type.bytes())) +
                                 CastLine(argument, type));
  }

  std::string LinesOf(const ArgumentRecord& argument) {
    switch (argument.kind) {
      case ArgumentRecord::kValue:
        return ValueLines(argument, DeclaredType(argument));
      case ArgumentRecord::kLocal:
        return Line("local = true") +
               CountLines(argument, TypeFor(argument, argument.bytes), argument.bytes);
      case ArgumentRecord::kNull:
        return Line("null = true");
      case ArgumentRecord::kSampler:
        return SamplerLines(argument.sampler.value());
      default:
        break;
    }
    const auto sharing = Filtered(snapshot_.arguments, [&](const ArgumentRecord& one) {
      return one.kind == ArgumentRecord::kMemory && one.array == argument.array;
    });
    if (sharing.size() > 1) return ViewLines(argument, sharing);
    const DataType type = TypeFor(argument, argument.bytes);
    return (argument.image ? ImageLines(*argument.image)
                           : CountLines(argument, type, argument.bytes)) +
           DataLines(argument.array, type.element);
  }

  const intercept::Snapshot& snapshot_;
  const std::string& source_;
  const Outputs& outputs_;
  CaptureFolder& folder_;
  std::set<uint32_t> declared_;
  CapturedArguments result_;
};

}  // namespace

CapturedArguments CaptureArguments(const intercept::Snapshot& snapshot, const std::string& source,
                                   const Outputs& outputs, CaptureFolder& folder) {
  return ArgumentWriter(snapshot, source, outputs, folder).Write();
}

}  // namespace malibench

#include "manifest/arguments.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"
#include "manifest/by_value.h"
#include "manifest/data/contents.h"

namespace malibench::manifest {
namespace {

using Keys = std::vector<std::string>;

struct ImageFormat {
  const char* name;
  Element element;
  Pixel pixel;
};

constexpr auto kImageFormats = std::to_array<ImageFormat>({
    {"rgba8", Element::kUchar, {Pixel::kUnorm8, 4}},
    {"half4", Element::kHalf, {Pixel::kHalf, 4}},
    {"float4", Element::kFloat, {Pixel::kFloat, 4}},
    {"uchar4", Element::kUchar, {Pixel::kUint8, 4}},
    {"uint4", Element::kUint, {Pixel::kUint32, 4}},
    {"int4", Element::kInt, {Pixel::kInt32, 4}},
    {"r8", Element::kUchar, {Pixel::kUnorm8, 1}},
    {"half", Element::kHalf, {Pixel::kHalf, 1}},
    {"float", Element::kFloat, {Pixel::kFloat, 1}},
});

const Keys& OutputKeys() {
  static const Keys kKeys = {"tolerance",       "absolute_tolerance", "scale_tolerance",
                             "expect",          "expect_file",        "written",
                             "allow_non_finite"};
  return kKeys;
}

Keys ArrayKeys(Keys own) {
  own.insert(own.end(), {"name", "type", "fill", "range", "file", "output"});
  own.insert(own.end(), OutputKeys().begin(), OutputKeys().end());
  return own;
}

uint64_t WithinLimit(const Entry& entry, double elements) {
  if (elements < 1) entry.Refuse("this array is empty. Give it at least one element.");
  if (elements > static_cast<double>(kMaxElements))
    entry.Refuse(Format("this array has {:.0f} elements, and the limit is {}. Make it smaller.",
                        elements, kMaxElements));
  return static_cast<uint64_t>(elements);
}

void ReadLocal(Declared& declared, const Names& names) {
  declared.entry.Allow({"name", "type", "local", "count", "cast"}, "local memory");
  const Formula count = names.OfParameters(
      declared.entry.Need("count", "Say how many elements of local memory a group needs."));
  declared.kind = Declared::kLocal;
  declared.value = LocalMemory{[count, size = declared.type.bytes()](const Configuration& config) {
    return WithinLimit(count.entry(), static_cast<double>(count.CountAt(config))) * size;
  }};
}

void ReadSampler(Declared& declared) {
  const Entry& entry = declared.entry;
  entry.Allow({"name", "type", "filter", "address", "normalized"}, "a sampler");
  ImageSampler sampler{.normalized = entry.IsSet("normalized")};
  if (const Entry* filter = entry.Find("filter"))
    sampler.linear = filter->OneOf({"nearest", "linear"}) == 1;
  if (const Entry* address = entry.Find("address")) {
    sampler.address = static_cast<ImageSampler::Address>(
        address->OneOf({"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"}));
    if (sampler.address >= ImageSampler::kRepeat && !sampler.normalized)
      address->Refuse("repeating needs normalized = true.");
  }
  declared.kind = Declared::kSampler;
  declared.value = sampler;
}

void ReadImage(Declared& declared, const Names& names) {
  const Entry& entry = declared.entry;
  entry.Allow(ArrayKeys({"format", "width", "height"}), "an image");
  Keys formats;
  for (const ImageFormat& format : kImageFormats) formats.emplace_back(format.name);
  const ImageFormat& format = kImageFormats.at(
      entry.Need("format", "Write format = \"rgba8\", \"half4\" or \"float4\".").OneOf(formats));
  const auto side = [&](const char* key) {
    return static_cast<double>(names.OfSizes(entry.Need(key, "Give it in pixels.")).CountAt({}));
  };
  declared.kind = Declared::kImage;
  declared.array = {
      .count = WithinLimit(entry, side("width") * side("height") * format.pixel.channels),
      .type = format.element,
      .storage = Storage::kImage,
      .image_width = static_cast<uint32_t>(side("width")),
      .pixel = format.pixel,
      .row_elements = static_cast<uint32_t>(side("width") * format.pixel.channels),
      .lanes = format.pixel.channels};
}

void ReadBuffer(Declared& declared, const Names& names, FileSet& files) {
  const Entry& entry = declared.entry;
  entry.Allow(ArrayKeys({"count", "value", "local", "cast"}), "an argument");
  declared.array.type = declared.type.element;
  declared.array.lanes = declared.type.lanes;
  const auto in_file =
      entry.Find("count") == nullptr ? CountInFile(entry, declared.type, files) : std::nullopt;
  if (in_file) {
    declared.array.count = WithinLimit(entry, static_cast<double>(*in_file));
    return;
  }
  const Entry& count = entry.Need("count", "A buffer needs a 'count', and a scalar a 'value'.");
  declared.array.count = WithinLimit(
      count, static_cast<double>(names.OfSizes(count).CountAt({})) * declared.type.stored_lanes());
}

constexpr const char* kRaceCure =
    "so work-items could race. Write to another buffer; or, if each work-item reads only what it "
    "writes itself, pass it again with same_as and elementwise = true.";

Declared ReadAlias(const Entry& entry, const std::vector<Declared>& earlier) {
  entry.Allow({"name", "same_as", "output", "elementwise", "cast"}, "an argument with same_as");
  const Entry& target = *entry.Find("same_as");
  const auto first = std::ranges::find(earlier, target.Text(), &Declared::name);
  if (first == earlier.end() || first->kind != Declared::kBuffer || first->same_as)
    target.Refuse(Format("no earlier buffer is named '{}'.", Excerpt(target.text)));
  if ((first->output || entry.IsSet("output")) && !entry.IsSet("elementwise"))
    target.Refuse(
        Format("'{}' is both a gathered input and an output, {}", first->name, kRaceCure));
  if (entry.IsSet("output") && !first->output)
    target.Refuse(Format("put output = true on '{}' itself, with its fill.", first->name));
  return {.entry = entry,
          .type = first->type,
          .output = entry.IsSet("output"),
          .same_as = first - earlier.begin()};
}

Declared ReadOne(const Entry& entry, const Names& names, FileSet& files) {
  Declared declared{.entry = entry};
  // A misspelt key must be named before what it fails to give is missed.
  entry.Allow(ArrayKeys({"count", "value", "local", "same_as", "format", "width", "height",
                         "filter", "address", "normalized", "fields", "cast"}),
              "an argument");
  const Entry& type = entry.Need("type", "Write one such as type = \"float\".");
  if (type.Text() == "sampler" || type.text == "sampler_t") {
    ReadSampler(declared);
  } else if (type.text == "image2d" || type.text == "image2d_t") {
    ReadImage(declared, names);
  } else if (type.text == "struct") {
    entry.Allow({"name", "type", "fields"}, "a struct that is passed by value");
    declared.kind = Declared::kScalar;
    declared.type = {Element::kUchar};
    declared.value = ReadStruct(
        entry.Need("fields", "List them, as in fields = [{ type = \"int\", value = 1 }]."), names);
  } else {
    declared.type = TypeOf(type);
    if (const Entry* value = entry.Find("value")) {
      entry.Allow({"name", "type", "value"}, "a scalar argument");
      declared.kind = Declared::kScalar;
      declared.value = ReadScalar(*value, declared.type, names);
    } else if (entry.IsSet("local")) {
      ReadLocal(declared, names);
    } else {
      ReadBuffer(declared, names, files);
    }
  }
  declared.output = entry.IsSet("output");
  for (const std::string& key : declared.output ? Keys() : OutputKeys()) {
    if (const Entry* stray = entry.Find(key))
      stray->Refuse(Format("'{}' is for an output. Add output = true.", key));
  }
  return declared;
}

void Name(Declared& declared, const std::vector<Declared>& earlier) {
  const Entry* name = declared.entry.Find("name");
  declared.array.name = declared.name =
      name != nullptr ? name->Text() : Format("argument{}", earlier.size() + 1);
  declared.array.origin = declared.entry.where;
  declared.array.tolerance_is_declared = true;
  const auto twin = std::ranges::find(earlier, declared.name, &Declared::name);
  if (name == nullptr) return;
  if (!IsIdentifier(declared.name))
    name->Refuse("an argument's name must be letters, digits and _.");
  if (twin == earlier.end()) return;
  if (twin->output != declared.output)
    name->Refuse(
        Format("'{}' is both a gathered input and an output, {}", declared.name, kRaceCure));
  name->Refuse(Format("two arguments are named '{}'. Rename one.", declared.name));
}

bool IsArray(const Declared& declared) { return !declared.value && !declared.same_as; }

// There is none where nothing is random, or where a file holds what the first set must give.
void AddSecondInputs(std::vector<Declared>& all, const Names& names, FileSet& files, InputSet set) {
  const auto member = set == InputSet::kSecond ? &ArraySpec::second : &ArraySpec::second_unsigned;
  std::vector<Contents> initials(all.size());
  for (uint32_t place = 0; place < all.size(); ++place) {
    const Declared& declared = all[place];
    if (declared.entry.Find("expect_file") != nullptr) return;
    if (IsArray(declared))
      initials[place] = SecondInitial(declared.entry, names, place, declared.array, set);
  }
  if (std::ranges::all_of(initials, std::logical_not())) return;
  Arrays inputs;
  for (size_t place = 0; place < all.size(); ++place) {
    ArraySpec second = all[place].array;
    if (initials[place]) second.initial = initials[place];
    if (second.initial) inputs[second.name] = AsIndexable(second);
    if (initials[place] || (all[place].output && IsArray(all[place])))
      all[place].array.*member = std::make_shared<ArraySpec>(second);
  }
  for (const Declared& declared : all) {
    if (declared.output && IsArray(declared))
      SetExpected(declared.entry, names, files, inputs, *(declared.array.*member));
  }
}

Array CopyToFillIn(const ArraySpec& declared, bool output) {
  Array array = std::make_shared<ArraySpec>(declared);
  if (output && !array->expected) LearnFromReference(*array);
  return array;
}

}  // namespace

std::vector<Declared> ReadArguments(const Entry& manifest, const Names& names, FileSet& files) {
  constexpr size_t kMaxArguments = 256;
  const Entry& list =
      manifest.Need("argument", "Add an [[argument]] table for each of the kernel's, in order.");
  if (list.kind != Entry::kList)
    list.Refuse("write [[argument]], with two brackets, above each argument.");
  if (list.children.size() > kMaxArguments)
    list.Refuse(Format("the limit is {} arguments.", kMaxArguments));
  std::vector<Declared> all;
  Arrays inputs;
  for (const Entry& entry : list.children) {
    Declared declared =
        entry.Find("same_as") != nullptr ? ReadAlias(entry, all) : ReadOne(entry, names, files);
    Name(declared, all);
    if (IsArray(declared))
      SetInitial(entry, names, files, static_cast<uint32_t>(all.size()), declared.array);
    if (declared.array.initial) inputs[declared.name] = AsIndexable(declared.array);
    all.push_back(std::move(declared));
  }
  for (Declared& declared : all) {
    if (!declared.output || !IsArray(declared)) continue;
    SetExpected(declared.entry, names, files, inputs, declared.array);
    TryExpected(declared.array);
  }
  for (const InputSet set : {InputSet::kSecond, InputSet::kSecondUnsigned})
    AddSecondInputs(all, names, files, set);
  if (std::ranges::none_of(all, &Declared::output))
    list.Refuse(
        "no argument is an output, so nothing could be checked. Add output = true to each that the "
        "kernel writes.");
  return all;
}

std::string UnsignedInputs(const std::vector<Declared>& declared) {
  std::string words;
  for (const Declared& one : declared) {
    if (!IsArray(one) || !GainsNegativeValues(one.entry, one.array.type)) continue;
    if (IsReal(one.array.type)) return "from 0 to 1";
    words = "from 0 to 2^62";
  }
  return words;
}

std::vector<Argument> MakeArguments(const std::vector<Declared>& declared) {
  std::vector<Argument> arguments;
  for (const Declared& one : declared) {
    if (one.value) {
      arguments.push_back(*one.value);
    } else if (one.same_as) {
      arguments.push_back(arguments[*one.same_as]);
    } else {
      const Array array = CopyToFillIn(one.array, one.output);
      for (Array* second : {&array->second, &array->second_unsigned}) {
        if (*second) *second = CopyToFillIn(**second, one.output);
      }
      arguments.emplace_back(one.output ? Write(array) : Read(array));
    }
  }
  return arguments;
}

}  // namespace malibench::manifest

#include "manifest/arguments.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/by_value.h"
#include "manifest/data/expected.h"
#include "manifest/image_argument.h"

namespace malibench::manifest {
namespace {

using Keys = std::vector<std::string>;

const Keys& OutputKeys() {
  static const Keys kKeys = {
      "tolerance", "absolute_tolerance", "scale_tolerance", "expect", "expect_file",
      "written",   "allow_non_finite",   "match",           "length"};
  return kKeys;
}

Keys ArrayKeys(Keys own) {
  own.insert(own.end(),
             {"name", "type", "fill", "range", "file", "output", "scratch", "elementwise"});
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

View ImageView(const ImageShape& shape, uint64_t offset, const Entry& entry) {
  return {offset, WithinLimit(entry, shape.Elements()) * BytesOf(shape.format.element),
          shape.format.pixel, shape.sides.size() == 2 ? static_cast<uint32_t>(shape.sides[0]) : 0};
}

void ReadImage(Declared& declared, const Names& names) {
  const Entry& entry = declared.entry;
  entry.Allow(ArrayKeys({"format", "width", "height", "depth"}), "an image");
  const ImageShape shape = ReadImageShape(entry, names);
  const auto& [element, pixel] = shape.format;
  declared.kind = Declared::kImage;
  ArraySpec& array = declared.array = {
      .count = WithinLimit(entry, shape.Elements()), .type = element, .lanes = pixel.channels};
  if (shape.sides.size() == 1) {
    declared.view = ImageView(shape, 0, entry);
    return;
  }
  array.storage = Storage::kImage;
  array.pixel = pixel;
  array.image_width = static_cast<uint32_t>(shape.sides[0]);
  array.image_height = shape.sides.size() == 3 ? static_cast<uint32_t>(shape.sides[1]) : 0;
  array.row_elements = array.image_width * pixel.channels;
}

// `known` is its count under another type.
void ReadBuffer(Declared& declared, const Names& names, FileSet& files,
                const Configuration& standard, uint64_t known) {
  const Entry& entry = declared.entry;
  entry.Allow(ArrayKeys({"count", "value", "local", "null", "cast", "read_padding"}),
              "an argument");
  if (const Entry* padding = entry.Find("read_padding"))
    declared.array.read_padding =
        WithinLimit(*padding, static_cast<double>(names.OfSizes(*padding).CountAt({})) *
                                  declared.type.stored_lanes());
  declared.array.type = declared.type.element;
  declared.array.lanes = declared.type.lanes;
  const auto in_file = entry.Find("count") != nullptr ? std::nullopt
                       : known > 0                    ? known
                                                      : CountInFile(entry, declared.type, files);
  if (in_file) {
    declared.array.count = WithinLimit(entry, static_cast<double>(*in_file));
    return;
  }
  const Entry& count = entry.Need("count", "A buffer needs a 'count', and a scalar a 'value'.");
  const Formula formula = entry.IsSet("scratch") ? names.OfParameters(count) : names.OfSizes(count);
  const CountOf count_at = [formula,
                            lanes = declared.type.stored_lanes()](const Configuration& config) {
    return WithinLimit(formula.entry(), static_cast<double>(formula.CountAt(config)) * lanes);
  };
  declared.array.count = count_at(standard);
  if (formula.Parameters().empty()) return;
  if (const Entry* file = entry.Find("file"))
    file->Refuse("a parameter changes this array's count, so no file can fill it. Use 'fill'.");
  declared.array.count_at = count_at;
}

void ReadNull(Declared& declared) {
  declared.entry.Allow({"name", "type", "null"}, "a null pointer");
  declared.value = NullPointer{};
}

constexpr const char* kRaceCure =
    "so work-items could race. Write to another buffer; or, if each work-item reads only what it "
    "writes itself, pass it again with same_as and elementwise = true.";

std::optional<View> ReadView(const Entry& entry, const Declared& whole, const Names& names) {
  const auto bytes_of = [&](const char* key, uint64_t least) -> std::optional<uint64_t> {
    if (entry.Find(key) == nullptr) return std::nullopt;
    return std::min(names.OfSizes(*entry.Find(key)).CountAt({}, least), kMaxElements + 1) *
           whole.type.bytes();
  };
  const Entry* type = entry.Find("type");
  const uint32_t sides = type != nullptr ? ImageSides(type->Text()) : 0;
  if (type != nullptr && sides != 1 && sides != 2)
    type->Refuse(
        "a view has its buffer's type, unless it is an \"image1d_buffer\" or an \"image2d\" over "
        "that. Take this out; cast = true lets the kernel see another.");
  Keys keys = {"name", "same_as", "output", "elementwise", "cast", "offset"};
  Append(keys, sides > 0 ? Keys{"type", "format", "width", "height"} : Keys{"count"});
  entry.Allow(keys, "an argument with same_as");
  const auto offset = bytes_of("offset", 0);
  const auto count = bytes_of("count", 1);
  if (sides == 0 && !offset && !count) return std::nullopt;
  if (whole.array.count_at)
    entry.Refuse(
        Format("a parameter changes the count of '{}', so it can have no view. Give it "
               "the largest count.",
               whole.name));
  const uint64_t all = whole.array.bytes();
  const uint64_t start = offset.value_or(0);
  const View view = sides > 0 ? ImageView(ReadImageShape(entry, names), start, entry)
                              : View{start, count.value_or(all - std::min(all, start))};
  if (view.bytes == 0 || start + view.bytes > all)
    entry.Refuse(Format("this view takes {} bytes from byte {} on, and '{}' has {}. Make it fit.",
                        view.bytes, start, whole.name, all));
  return view;
}

Declared ReadAlias(const Entry& entry, const std::vector<Declared>& earlier, const Names& names) {
  const Entry& target = *entry.Find("same_as");
  const auto first = std::ranges::find(earlier, target.Text(), &Declared::name);
  if (first == earlier.end() || first->kind != Declared::kBuffer || !first->HasMemory())
    target.Refuse(Format("no earlier buffer is named '{}'.", Excerpt(target.text)));
  const std::optional<View> view = ReadView(entry, *first, names);
  if (entry.IsSet("output") && !first->output && !entry.IsSet("elementwise") && !view)
    target.Refuse(
        Format("'{}' is both a gathered input and an output, {}", first->name, kRaceCure));
  if (entry.IsSet("output") && !first->output)
    target.Refuse(Format("put output = true on '{}' itself, with its fill.", first->name));
  return {.entry = entry,
          .kind = view && view->pixel ? Declared::kImage : Declared::kBuffer,
          .type = first->type,
          .output = entry.IsSet("output"),
          .writable = first->writable,
          .same_as = first - earlier.begin(),
          .view = view};
}

Declared ReadOne(const Entry& entry, const std::vector<Declared>& earlier, const Names& names,
                 FileSet& files, const Configuration& standard, uint64_t known_count = 0) {
  if (entry.Find("same_as") != nullptr) return ReadAlias(entry, earlier, names);
  Declared declared{.entry = entry};
  // A misspelt key must be named before what it fails to give is missed.
  entry.Allow(
      ArrayKeys({"count", "value", "local", "same_as", "null", "format", "width", "height", "depth",
                 "filter", "address", "normalized", "fields", "cast", "read_padding", "hex"}),
      "an argument");
  if (const Entry* hex = entry.Find("hex")) {
    entry.Allow({"name", "hex"}, "an argument that is given as bytes");
    return {.entry = entry,
            .kind = Declared::kScalar,
            .type = {Element::kUchar},
            .value = ReadHex(*hex)};
  }
  if (entry.IsSet("null")) {
    ReadNull(declared);
    return declared;
  }
  const Entry& type = entry.Need("type", "Write one such as type = \"float\".");
  if (type.Text() == "sampler" || type.text == "sampler_t") {
    ReadSampler(declared);
  } else if (ImageSides(type.text) > 0) {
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
      ReadBuffer(declared, names, files, standard, known_count);
    }
  }
  declared.output = entry.IsSet("output");
  declared.array.scratch = entry.IsSet("scratch");
  declared.writable = declared.output || declared.array.scratch;
  if (declared.output && declared.array.scratch)
    entry.Find("scratch")->Refuse("an output is compared, and scratch is not. Keep one.");
  for (const std::string& key : declared.output ? Keys() : OutputKeys()) {
    if (const Entry* stray = entry.Find(key))
      stray->Refuse(Format("'{}' is for an output. {} output = true.", key,
                           declared.array.scratch ? "To compare scratch, make it" : "Add"));
  }
  if (declared.output) SetCheck(entry, names, standard, declared.array);
  return declared;
}

void SetName(Declared& declared, const std::vector<Declared>& earlier) {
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

// There is none where nothing is random, or where a file holds what the first set must give.
void AddSecondInputs(std::vector<Declared>& all, const Names& names, FileSet& files, InputSet set) {
  const auto member = set == InputSet::kSecond ? &ArraySpec::second : &ArraySpec::second_unsigned;
  if (std::ranges::any_of(all, [](const Declared& one) { return one.entry.Find("expect_file"); }) ||
      std::ranges::none_of(
          all, [](const Declared& one) { return one.HasMemory() && IsRandom(one.entry); }))
    return;
  Arrays inputs;
  for (uint32_t place = 0; place < all.size(); ++place) {
    Declared& declared = all[place];
    if (!declared.HasMemory()) continue;
    ArraySpec second = declared.array;
    const Contents initial = SecondInitial(declared.entry, names, place, inputs, second, set);
    if (initial) second.initial = initial;
    if (second.initial) inputs[second.name] = AsIndexable(second);
    if (initial || declared.output) declared.array.*member = std::make_shared<ArraySpec>(second);
  }
  for (const Declared& declared : all) {
    if (declared.output && declared.HasMemory())
      SetExpected(declared.entry, names, files, inputs, set, *(declared.array.*member));
  }
}

// Every variant holds the widest one's values, so it must be able to.
void RequireConvertible(const Declared& widest, const Declared& other, const Names& names) {
  const ArraySpec& wide = widest.array;
  const ArraySpec& narrow = other.array;
  const auto is_normalised = [](const ArraySpec& array) {
    return array.pixel.channel == Pixel::kUnorm8 || array.pixel.channel == Pixel::kUnorm16;
  };
  if (widest.kind != other.kind || widest.HasMemory() != other.HasMemory() ||
      wide.storage != narrow.storage || wide.lanes != narrow.lanes || wide.count != narrow.count ||
      IsReal(wide.type) != IsReal(narrow.type) ||
      (wide.pixel != narrow.pixel && (is_normalised(wide) || is_normalised(narrow))))
    other.entry.Refuse(
        Format("the types that a parameter gives '{}' must differ only in precision, as float and "
               "half do. A kernel may take a buffer of floats as vectors of any width.",
               other.name));
  if (!other.HasMemory() || wide.type == narrow.type || !IsRandom(other.entry)) return;
  if (!IsReal(wide.type)) other.entry.Need("range", "Give one that each of its types can hold.");
  RandomContents(other.entry.Find("range"), names, 0, narrow, InputSet::kTimed);
}

}  // namespace

const Entry& ArgumentList(const Entry& manifest) {
  constexpr size_t kMaxArguments = 256;
  const Entry& list =
      manifest.Need("argument", "Add an [[argument]] table for each of the kernel's, in order.");
  if (list.kind != Entry::kList)
    list.Refuse("write [[argument]], with two brackets, above each argument.");
  if (list.children.size() > kMaxArguments)
    list.Refuse(Format("the limit is {} arguments.", kMaxArguments));
  return list;
}

std::vector<Declared> ReadArguments(const Entry& list, const Names& names, FileSet& files,
                                    const Configuration& standard) {
  std::vector<Declared> all;
  Arrays inputs;
  for (const Entry& entry : list.children) {
    Declared declared = ReadOne(entry, all, names, files, standard);
    SetName(declared, all);
    if (declared.HasMemory())
      SetInitial(entry, names, files, static_cast<uint32_t>(all.size()), inputs, declared.array);
    if (declared.array.initial) inputs[declared.name] = AsIndexable(declared.array);
    all.push_back(std::move(declared));
  }
  for (Declared& declared : all) {
    if (declared.view && declared.view->pixel && declared.view->offset == 0)
      (declared.same_as ? all[*declared.same_as] : declared).array.under_image = true;
    if (declared.output && declared.HasMemory())
      SetExpected(declared.entry, names, files, inputs, InputSet::kTimed, declared.array);
  }
  for (const InputSet set : {InputSet::kSecond, InputSet::kSecondUnsigned})
    AddSecondInputs(all, names, files, set);
  if (std::ranges::none_of(all, &Declared::output))
    list.Refuse(
        "no argument is an output, so nothing could be checked. Add output = true to each that the "
        "kernel writes.");
  return all;
}

std::vector<Declared> Retyped(const std::vector<Declared>& widest, const Entry& list,
                              const Names& names, FileSet& files, const Configuration& standard) {
  std::vector<Declared> all;
  for (const Declared& wide : widest) {
    Declared declared =
        ReadOne(list.children[all.size()], all, names, files, standard, wide.array.count);
    SetName(declared, all);
    RequireConvertible(wide, declared, names);
    all.push_back(std::move(declared));
  }
  return all;
}

void RefuseRaces(const std::vector<Declared>& declared, const std::vector<size_t>& places) {
  const auto memory_of = [&](size_t place) { return declared[place].same_as.value_or(place); };
  for (size_t i = 0; i < places.size(); ++i) {
    const Declared& one = declared[places[i]];
    for (size_t j = 0; j < i && one.writable && !one.entry.IsSet("elementwise"); ++j) {
      const Declared& other = declared[places[j]];
      const View a = one.view.value_or(View{0, UINT64_MAX});
      const View b = other.view.value_or(View{0, UINT64_MAX});
      if (memory_of(places[i]) != memory_of(places[j]) || other.entry.IsSet("elementwise") ||
          !a.Overlaps(b))
        continue;
      (one.same_as ? *one.entry.Find("same_as") : one.entry)
          .Refuse(Format("'{}' is both a gathered input and an output, {}{}",
                         declared[memory_of(places[i])].name, kRaceCure,
                         one.view || other.view
                             ? " To pass only its views, list a launch's 'arguments'."
                             : ""));
    }
  }
}

std::string UnsignedInputs(const std::vector<Declared>& declared) {
  std::string words;
  for (const Declared& one : declared) {
    if (!one.HasMemory() || !GainsNegativeValues(one.entry, one.array.type)) continue;
    if (IsReal(one.array.type)) return "from 0 to 1";
    words = "from 0 to 2^62";
  }
  return words;
}

}  // namespace malibench::manifest

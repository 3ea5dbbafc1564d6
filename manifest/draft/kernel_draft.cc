#include "manifest/draft/kernel_draft.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/compiler_text.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/draft/toml_text.h"
#include "manifest/image_argument.h"
#include "manifest/signature_check.h"
#include "manifest/source/local_arrays.h"
#include "manifest/source/source.h"
#include "manifest/source/struct_text.h"

namespace malibench::manifest {
namespace {

class Drafter {
 public:
  Drafter(const std::string& source, KernelText kernel, bool builds, std::string suffix)
      : source_(source),
        suffix_(std::move(suffix)),
        kernel_(std::move(kernel)),
        signature_(kernel_.signature.value_or(Signature())) {
    uint32_t dimensions = DimensionsOf(kernel_);
    for (const KernelParameter& one : signature_)
      dimensions = std::max(dimensions, ImageSides(one.type));
    sides_ =
        dimensions == 1 ? std::vector<std::string>{"N"} : std::vector<std::string>{"W", "H", "D"};
    sides_.resize(dimensions);
    macros_ = OpenMacros(source, kernel_);
    // If it builds, what looks undefined is only a word that macros paste together.
    if (builds) std::erase_if(macros_, [](const Macro& macro) { return macro.value.empty(); });
    sizes_.assign(dimensions, std::to_string(std::array{1 << 20, 1024, 64}.at(dimensions - 1)));
    for (const Macro& fixed : FixedMacros(source)) {
      for (size_t i = 0; i < dimensions && dimensions > 1; ++i) {
        const bool used = Has(kernel_.body, fixed.name);
        const std::string name = Lower(fixed.name);
        if (used && name.ends_with(std::array{"width", "height", "depth"}.at(i)) &&
            !Contains(name, "tile") && !Contains(name, "filter") && ParseCount(fixed.value) >= 64U)
          sizes_[i] = fixed.value;
      }
    }
  }

  KernelDraft Draft(const std::string& given) {
    KernelDraft draft{kernel_.name, TakeMacros(given)};
    for (const KernelParameter& parameter : signature_)
      draft.arguments.push_back(Argument(parameter));
    for (const Macro& macro : macros_) {
      if (macro.is_type && !Contains(draft.options, "-D" + macro.name + "="))
        draft.options += Format(" -D{}=float", macro.name);
    }
    draft.guessed_types =
        std::erase_if(macros_, [](const Macro& macro) { return macro.is_type; }) > 0;
    draft.options = std::string(Trim(draft.options));
    draft.global = sides_;
    draft.local = Group();
    draft.rules = Rules();
    for (size_t i = 0; i < sides_.size(); ++i)
      draft.sizes.emplace_back(sides_[i], Line(sides_[i] + " = " + sizes_[i]));
    draft.parameters = Parameters();
    return draft;
  }

 private:
  std::string Count() const { return Join(sides_, " * "); }

  bool IsMacro(const std::string& name) const { return Has(macros_, name, &Macro::name); }

  // Numbers among the user's definitions become parameters or sizes. Returns the other options.
  std::string TakeMacros(const std::string& given) {
    std::string options;
    for (const std::string& word : OptionWords(given)) {
      const std::vector<std::string> parts =
          Split(word.starts_with("-D") ? word.substr(2) : "", '=');
      const std::string name = parts.empty() ? "" : parts[0];
      std::erase_if(macros_, [&](const Macro& macro) { return macro.name == name; });
      if (parts.size() == 2 && IsIdentifier(name) && ParseCount(parts[1])) {
        macros_.push_back({name, parts[1]});
      } else {
        options += " " + word;
      }
    }
    for (size_t i = 0; i < sides_.size(); ++i) {
      const auto macro = std::ranges::find(macros_, sides_[i], &Macro::name);
      if (macro == macros_.end()) continue;
      if (ParseCount(macro->value) > 0U) sizes_[i] = macro->value;
      options += Format(" -D{0}={{{0}}}", sides_[i]);
      macros_.erase(macro);
    }
    return options;
  }

  std::vector<std::string> Group() const {
    std::vector<std::string> group = {"LX" + suffix_, "LY" + suffix_, "1"};
    const std::vector<Macro> fixed = FixedMacros(source_);
    const auto of_arrays = GroupOfLocalArrays(kernel_);
    for (size_t i = 0; i < group.size(); ++i) {
      const std::string& side = of_arrays.at(i);
      if (IsMacro(side) || Has(fixed, side, &Macro::name) || ParseCount(side)) group[i] = side;
      if (IsMacro(GroupSideOf(kernel_, i))) group[i] = GroupSideOf(kernel_, i);
    }
    if (kernel_.required_group.size() == 3) group = kernel_.required_group;
    // The manifest cannot see the source's own definitions.
    for (const Macro& macro : fixed) {
      if (!IsMacro(macro.name) && (!kernel_.required_group.empty() || Has(of_arrays, macro.name)))
        std::ranges::replace(group, macro.name, macro.value);
    }
    group.resize(sides_.size());
    return group;
  }

  // The source leaves this side's values to be made up.
  bool IsOpen(const std::string& side) const {
    const Macro* macro = FindBy(macros_, side, &Macro::name);
    return IsIdentifier(side) && (macro == nullptr || macro->value.empty());
  }

  std::vector<std::string> Rules() const {
    const std::vector<std::string> group = Group();
    std::vector<std::string> rules;
    if (kernel_.required_group.empty() && std::ranges::all_of(group, [&](const std::string& side) {
          return side == "1" || IsOpen(side);
        }))
      rules = {Join(group, " * ") + " <= 256"};
    for (size_t i = 0; i < sides_.size(); ++i) {
      if (group[i] != "1")
        rules.push_back(Format("{} % {} == 0", sides_[i],
                               IsIdentifier("_" + group[i]) ? group[i] : "(" + group[i] + ")"));
    }
    return rules;
  }

  KernelDraft::Definitions Parameters() const {
    KernelDraft::Definitions all;
    const auto add = [&](const std::string& name, const std::string& values, const char* comment) {
      all.emplace_back(name, Line(name + " = " + values, comment));
    };
    const std::vector<std::string> group = Group();
    const auto sizes_of_side = [&](const std::string& name) {
      return group.size() == 1  ? "[64, 32, 128, 256]"
             : name == group[0] ? "[8, 16, 32]"
                                : "[8, 1, 2, 4]";
    };
    for (const std::string& side : group) {
      if (kernel_.required_group.empty() && IsIdentifier(side) && !IsMacro(side))
        add(side, sizes_of_side(side), "");
    }
    for (const Macro& macro : macros_) {
      if (!macro.value.empty()) {
        add(macro.name, Format("[{}]", *ParseCount(macro.value)), "Add others to try.");
      } else if (Has(group, macro.name)) {
        add(macro.name, sizes_of_side(macro.name), "");
      } else {
        add(macro.name, "[1]", "TODO: the source uses it, and does not define it.");
      }
    }
    return all;
  }

  std::string ValueFor(const std::string& variable, DataType type) {
    const std::string name = Lower(variable);
    const auto is = [&](std::initializer_list<const char*> words) {
      return std::ranges::any_of(words, [&](std::string_view word) {
        return word.size() < 3 ? name == word || name.ends_with(Format("_{}", word))
                               : Contains(name, word);
      });
    };
    std::string value = "1";
    if (!IsReal(type.element) && BytesOf(type.element) >= 4) {
      if (name == "n" || is({"count", "size", "len", "num", "total"}))
        value = Quoted(sides_.size() > 1 && is({"n"}) ? "W" : Count());
      if (is({"w", "nx", "width", "col", "pitch", "stride", "_step"})) value = Quoted(sides_[0]);
      if (sides_.size() > 1 && is({"h", "ny", "height", "row"})) value = Quoted("H");
      if (sides_.size() > 2 && is({"d", "nz", "depth"})) value = Quoted("D");
      if (is({"offset"})) value = "0";
    }
    std::vector<std::string> lanes(type.lanes, value);
    // With a 1, or two that are equal, a kernel that leaves one out or mixes them up would pass.
    for (size_t i = 0; IsReal(type.element) && i < lanes.size(); ++i)
      lanes[i] = Format("{}", 0.75 + 0.5 * (reals_++ % 16));
    return type.lanes == 1 ? lanes[0] : "[" + Join(lanes, ", ") + "]";
  }

  static std::string BothSigns(bool real) {
    return real ? Line("range = [-1, 1]", "Or [0, 1], if it takes no negative values.") : "";
  }

  Usage UsageIn(const KernelParameter& parameter) const {
    if (kernel_.body.empty()) return {.written = true};
    const Usage usage = UsageOf(kernel_, parameter.name);
    if (usage.read || usage.written) return usage;
    // Macros put its name together, so only that name can tell.
    const std::string name = Lower(parameter.name);
    return {.written = name.starts_with("dst") || name.starts_with("out")};
  }

  std::string Fields(const std::vector<StructField>& fields, const std::string& indent) {
    std::string text;
    for (const StructField& field : fields) {
      const std::string declaration = field.type + " " + field.name;
      if (!field.fields.empty()) {
        text += Line(indent + "{ type = \"struct\", fields = [", declaration);
        text += Format("{}{}] }},\n", Fields(field.fields, indent + "  "), indent);
        continue;
      }
      const DataType type = TypeInSource(field.type, source_).value_or(DataType());
      text += Line(Format("{}{{ type = {}, value = {} }},", indent, Quoted(type.Name()),
                          ValueFor(field.name, type)),
                   declaration);
    }
    return text;
  }

  std::string Struct(const std::vector<StructField>& fields) {
    return Line("type = \"struct\"") + Line("fields = [", "TODO: check these guesses.") +
           Fields(fields, "  ") + "]\n";
  }

  ArgumentDraft Image(const KernelParameter& parameter) const {
    const uint32_t sides = ImageSides(parameter.type);
    if (sides == 0)
      throw InputError(
          Format("'{}' is not an image2d_t, an image3d_t or an image1d_buffer_t, and no "
                 "other kind is supported.",
                 ParameterText(parameter)));
    const bool whole = Has(kernel_.body, parameter.write_only ? "write_imageui" : "read_imageui");
    std::string shape =
        Line("type = " + Quoted(parameter.type.substr(0, parameter.type.size() - 2))) +
        Line(whole ? "format = \"uchar4\"" : "format = \"float4\"",
             "TODO: or rgba8, half4, uint4 and others.");
    for (size_t i = 0; i < sides; ++i) {
      shape += Line(Format("{} = {}", std::array{"width", "height", "depth"}.at(i),
                           Quoted(sides == 1 ? Count() : sides_[i])));
    }
    return {parameter,
            parameter.name,
            shape,
            true,
            !whole,
            {.read = !parameter.write_only, .written = parameter.write_only},
            BothSigns(!whole)};
  }

  ArgumentDraft Argument(const KernelParameter& parameter) {
    const auto by_value = [&](const std::string& shape) {
      return ArgumentDraft{parameter, parameter.name, shape};
    };
    if (parameter.type == "sampler_t")
      return by_value(Line("type = \"sampler\"") + Line("address = \"clamp_to_edge\"") +
                      Line("filter = \"nearest\""));
    if (parameter.type.starts_with("image")) return Image(parameter);
    const std::string written(Trim(parameter.type.substr(0, parameter.type.find('*'))));
    const std::vector<StructField> fields = FieldsOf(source_, written);
    if (!fields.empty() && parameter.space == "private") return by_value(Struct(fields));
    const auto known = TypeInSource(written, source_);
    const DataType type = known.value_or(DataType());
    if (!known && fields.empty() && !Contains(source_, "define " + written) &&
        !Contains(source_, written + ";") && IsIdentifier(written)) {
      std::erase_if(macros_, [&](const Macro& macro) { return macro.name == written; });
      macros_.push_back({.name = written, .is_type = true});
    }
    const std::string text =
        Line("type = " + Quoted(type.Name()),
             written == "uchar" && parameter.space == "global"
                 ? "If the kernel casts it, write the type that it holds."
             : known           ? ""
             : !fields.empty() ? "TODO: the type of the struct's fields. Count every field."
                               : Format("TODO: the type that {} stands for.", written));
    if (parameter.space == "private")
      return by_value(text +
                      Line("value = " + ValueFor(parameter.name, type), "TODO: check this guess."));
    if (parameter.space == "local")
      return by_value(text + Line("local = true") +
                      Line("count = " + Quoted(Join(Group(), " * ")), "TODO: for one group."));
    Usage usage = UsageIn(parameter);
    usage.written = usage.written && !parameter.read_only;
    usage.read = usage.read || !usage.written;
    const std::string count = parameter.space == "constant"
                                  ? Line("count = 256", "TODO: its elements.")
                                  : Line("count = " + Quoted(Count()));
    const std::string as_input =
        Line("fill = \"random\"", "Or an expression in i, or file = \"data.npy\".") +
        BothSigns(IsReal(type.element)) +
        (IsReal(type.element) || BytesOf(type.element) < 4
             ? ""
             : Line(Format("# range = [0, \"{}\"]", Count()), "TODO: needed if it holds indices."));
    return {parameter, parameter.name, text + count, true, IsReal(type.element), usage, as_input};
  }

  const std::string& source_;
  std::string suffix_;
  KernelText kernel_;
  Signature signature_;
  std::vector<std::string> sides_;
  std::vector<std::string> sizes_;  // One for each side.
  std::vector<Macro> macros_;
  int reals_ = 0;  // Values that have been guessed.
};

}  // namespace

KernelDraft DraftKernel(const std::string& source, const KernelText& kernel, bool builds,
                        const std::string& options, const std::string& suffix) {
  return Drafter(source, kernel, builds, suffix).Draft(options);
}

}  // namespace malibench::manifest

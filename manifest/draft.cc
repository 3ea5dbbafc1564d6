#include "manifest/draft.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/format.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/signature_check.h"
#include "manifest/source/kernel_text.h"
#include "manifest/source/source.h"
#include "manifest/source/struct_text.h"

namespace malibench::manifest {
namespace {

// JSON's escapes are TOML's too.
std::string Quoted(const std::string& text) { return JsonText(text); }

std::string Line(const std::string& setting, const std::string& comment = "") {
  return comment.empty() ? setting + "\n" : Format("{:<28} # {}\n", setting, OneLine(comment));
}

std::string QuotedList(const std::vector<std::string>& items) {
  std::vector<std::string> quoted(items.size());
  std::ranges::transform(items, quoted.begin(), Quoted);
  return "[" + Join(quoted, ", ") + "]";
}

KernelText ChosenKernel(const std::string& file, const std::vector<KernelText>& kernels,
                        const std::optional<std::string>& entry, bool has_options) {
  std::vector<std::string> names;
  for (const KernelText& kernel : kernels) {
    if (entry ? kernel.name == *entry : kernels.size() == 1) return kernel;
    names.push_back(kernel.name);
  }
  if (entry && (names.empty() || has_options)) return {*entry};  // A macro may declare it.
  if (names.empty())
    throw InputError(
        Format("there is no kernel in {}. If a macro declares it, name it with --entry.", file));
  throw InputError(Format("{} has {}the kernels {}. Choose one with --entry.", file,
                          entry ? Format("no kernel '{}', only ", Excerpt(*entry)) : "",
                          Join(names, ", ")));
}

class Drafter {
 public:
  Drafter(const std::string& source, KernelText kernel, bool builds)
      : source_(source),
        kernel_(std::move(kernel)),
        signature_(kernel_.signature.value_or(Signature())) {
    const bool images = std::ranges::any_of(
        signature_, [](const KernelParameter& one) { return one.type == "image2d_t"; });
    const uint32_t dimensions = std::max(DimensionsOf(kernel_), images ? 2U : 1U);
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

  std::string Text(const std::string& file, const std::string& given) {
    std::string options = TakeMacros(given);
    const std::string arguments = Arguments();
    for (const Macro& macro : macros_) {
      if (macro.is_type && !Contains(options, "-D" + macro.name + "="))
        options += Format(" -D{}=float", macro.name);
    }
    const bool guessed =
        std::erase_if(macros_, [](const Macro& macro) { return macro.is_type; }) > 0;
    options = std::string(Trim(options));
    return Format(
               "# Save this as {0}.toml, mend each TODO, and try: malibench run --manifest "
               "{0}.toml\n",
               kernel_.name) +
           Line("name = " + Quoted(kernel_.name), "The case is user/" + kernel_.name + ".") +
           Line("source = " + Quoted(file), "Relative to this file.") +
           Line("kernel = " + Quoted(kernel_.name)) +
           Line(options.empty() ? "# options = \"-cl-mad-enable\"" : "options = " + Quoted(options),
                guessed ? "TODO: check the types." : "Braces hold an expression.") +
           Ranges() +
           Line(Format("# bytes = \"8 * {}\"", Count()),
                "Read plus written, for a rate. So is flops.") +
           Tables() + arguments +
           "\n# With no 'expect' and no [reference], the kernel is checked only against itself, "
           "unoptimised.\n"
           "# [reference]\n# source = \"plain.cl\"\n# kernel = \"plain\"\n# global = " +
           QuotedList(sides_) + "\n" +
           Line("# arguments = [...]", "By name, if it takes only some.");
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
    std::vector<std::string> group = {"LX", "LY", "1"};
    for (size_t i = 0; i < group.size(); ++i) {
      if (IsMacro(GroupSideOf(kernel_, i))) group[i] = GroupSideOf(kernel_, i);
    }
    if (kernel_.required_group.size() == 3) group = kernel_.required_group;
    // The manifest cannot see the source's own definitions.
    for (const Macro& fixed : FixedMacros(source_)) {
      if (!IsMacro(fixed.name) && !kernel_.required_group.empty())
        std::ranges::replace(group, fixed.name, fixed.value);
    }
    group.resize(sides_.size());
    return group;
  }

  std::string Ranges() const {
    const std::vector<std::string> group = Group();
    std::vector<std::string> rules = {Join(group, " * ") + " <= 256"};
    for (size_t i = 0; i < sides_.size(); ++i) {
      if (group[i] != "1")
        rules.push_back(Format("{} % {} == 0", sides_[i],
                               IsIdentifier("_" + group[i]) ? group[i] : "(" + group[i] + ")"));
    }
    if (!kernel_.required_group.empty()) rules.erase(rules.begin());
    return Line("global = " + QuotedList(sides_), "TODO: the work-items. They are never rounded.") +
           Line("local = " + QuotedList(group), "Left out, the driver chooses.") +
           Line("require = " + QuotedList(rules));
  }

  std::string Tables() const {
    std::string text = "\n" + Line("[sizes]", Format("--set {}=512 replaces one.", sides_[0]));
    for (size_t i = 0; i < sides_.size(); ++i) text += Line(sides_[i] + " = " + sizes_[i]);
    text += "\n" + Line("[parameters]",
                        "Each is passed as -DNAME=value. The first values are the default.");
    const std::vector<std::string> group = Group();
    const auto sizes_of_side = [&](const std::string& name) {
      return group.size() == 1  ? "[64, 32, 128, 256]"
             : name == group[0] ? "[8, 16, 32]"
                                : "[8, 1, 2, 4]";
    };
    for (const std::string& side : group) {
      if (kernel_.required_group.empty() && IsIdentifier(side) && !IsMacro(side))
        text += Line(side + " = " + sizes_of_side(side));
    }
    for (const Macro& macro : macros_) {
      if (!macro.value.empty()) {
        text +=
            Line(Format("{} = [{}]", macro.name, *ParseCount(macro.value)), "Add others to try.");
      } else if (Has(group, macro.name)) {
        text += Line(macro.name + " = " + sizes_of_side(macro.name));
      } else {
        text += Line(macro.name + " = [1]", "TODO: the source uses it, and does not define it.");
      }
    }
    return text;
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

  static std::string Output(bool real, bool read_too, const std::string& name) {
    return Line("output = true") +
           (read_too ? Line("fill = \"random\"", "It is read too, so it is updated in place.") +
                           BothSigns(real)
                     : "") +
           (real ? Line("tolerance = 1e-5", "A share of each value. With none, it must be exact.") +
                       Line("scale_tolerance = 3e-5",
                            "A share of a typical one, for sums that cancel.")
                 : "") +
           Line("# expect = \"...\"",
                Format("{}[i], from i and the inputs. Or expect_file.", name));
  }

  std::string Arguments() {
    std::string text;
    for (const KernelParameter& parameter : signature_)
      text += "\n" + Line("[[argument]]", ParameterText(parameter)) +
              Line("name = " + Quoted(parameter.name)) + Argument(parameter);
    return text;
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

  std::string Argument(const KernelParameter& parameter) {
    if (parameter.type == "sampler_t")
      return Line("type = \"sampler\"") + Line("address = \"clamp_to_edge\"") +
             Line("filter = \"nearest\"");
    if (parameter.type.starts_with("image")) {
      if (parameter.type != "image2d_t")
        throw InputError(Format("'{}' is not a 2-D image, and no other kind is supported.",
                                ParameterText(parameter)));
      const bool whole = std::ranges::find(kernel_.body, parameter.write_only ? "write_imageui"
                                                                              : "read_imageui") !=
                         kernel_.body.end();
      return Line("type = \"image2d\"") +
             Line(whole ? "format = \"uchar4\"" : "format = \"float4\"",
                  "TODO: or rgba8, half4, uint4 and others.") +
             Line("width = \"W\"") + Line("height = \"H\"") +
             (parameter.write_only ? Output(!whole, false, parameter.name) : BothSigns(!whole));
    }
    const std::string written(Trim(parameter.type.substr(0, parameter.type.find('*'))));
    const std::vector<StructField> fields = FieldsOf(source_, written);
    if (!fields.empty() && parameter.space == "private") return Struct(fields);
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
      return text + Line("value = " + ValueFor(parameter.name, type), "TODO: check this guess.");
    if (parameter.space == "local")
      return text + Line("local = true") +
             Line("count = " + Quoted(Join(Group(), " * ")), "TODO: for one group.");
    const Usage usage = UsageIn(parameter);
    const std::string count = parameter.space == "constant"
                                  ? Line("count = 256", "TODO: its elements.")
                                  : Line("count = " + Quoted(Count()));
    if (usage.written && !parameter.read_only)
      return text + count + Output(IsReal(type.element), usage.read, parameter.name);
    return text + count +
           Line("fill = \"random\"", "Or an expression in i, or file = \"data.npy\".") +
           BothSigns(IsReal(type.element)) +
           (IsReal(type.element) || BytesOf(type.element) < 4
                ? ""
                : Line(Format("# range = [0, \"{}\"]", Count()),
                       "TODO: needed if it holds indices."));
  }

  const std::string& source_;
  KernelText kernel_;
  Signature signature_;
  std::vector<std::string> sides_;
  std::vector<std::string> sizes_;  // One for each side.
  std::vector<Macro> macros_;
  int reals_ = 0;  // Values that have been guessed.
};

}  // namespace

std::string Draft(const std::string& file, const std::optional<std::string>& entry,
                  const std::string& options, const AskDriver& ask_driver) {
  FileSet files(file);
  InputFile itself = files.files()[0];
  itself.name = std::filesystem::path(file).filename().string();
  std::string for_driver = options;
  std::vector<std::string> folders = TakeIncludeFolders(for_driver);
  for (std::string& folder : folders) folder = std::filesystem::absolute(folder).string();
  const std::string source = JoinedSource(files, {itself}, folders, for_driver);
  KernelText kernel = ChosenKernel(file, KernelsInText(source), entry, !options.empty());
  const bool asks = !kernel.signature || !options.empty();
  if (asks) kernel.signature = ask_driver(source, for_driver, kernel.name);
  std::string missing;
  // If it builds, they are in branches that are skipped, or the driver has them.
  for (const std::string& name : asks ? std::vector<std::string>() : MissingIncludes(source))
    missing += Format("# TODO: {} was not found. Run init again with --options=-IFOLDER.\n",
                      OneLine(name));
  return missing + Drafter(source, kernel, asks).Text(file, options);
}

}  // namespace malibench::manifest

#include "kernels/manifest/draft.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/format.h"
#include "base/json.h"
#include "base/text.h"
#include "kernels/manifest/kernel_text.h"
#include "kernels/manifest/source.h"
#include "kernels/manifest/vetting.h"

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

KernelText Chosen(const std::string& file, const std::vector<KernelText>& kernels,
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
  Drafter(const std::string& source, KernelText kernel)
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
  }

  std::string Text(const std::string& file, std::string options) {
    std::string arguments;
    for (const KernelParameter& parameter : signature_)
      arguments += "\n" + Line("[[argument]]", ParameterText(parameter)) +
                   Line("name = " + Quoted(parameter.name)) + Argument(parameter);
    std::erase_if(macros_, [&](const auto& macro) {
      return Contains(options, macro.first) || Contains(type_options_, macro.first + "=");
    });
    for (const std::string& side : sides_) {
      if (std::erase_if(macros_, [&](const auto& macro) { return macro.first == side; }) > 0)
        options += Format(" -D{0}={{{0}}}", side);
    }
    options = Trim(options + type_options_);
    return Format(
               "# Save this as {0}.toml, mend each TODO, and try: malibench run --manifest "
               "{0}.toml\n",
               kernel_.name) +
           Line("name = " + Quoted(kernel_.name), "The case is user/" + kernel_.name + ".") +
           Line("source = " + Quoted(file), "Relative to this file.") +
           Line("kernel = " + Quoted(kernel_.name)) +
           Line(options.empty() ? "# options = \"-cl-mad-enable\"" : "options = " + Quoted(options),
                "Braces hold an expression.") +
           Ranges() +
           Line(Format("# bytes = \"8 * {}\"", Count()),
                "Read plus written, for a rate. So is flops.") +
           Tables() + arguments +
           "\n# With no 'expect' and no [reference], the kernel is checked only against itself, "
           "unoptimised.\n"
           "# [reference]\n# source = \"plain.cl\"\n# kernel = \"plain\"\n# global = " +
           QuotedList(sides_) + "\n";
  }

 private:
  std::string Count() const { return Join(sides_, " * "); }

  std::vector<std::string> Group() const {
    std::vector<std::string> group = kernel_.required_group.size() == 3
                                         ? kernel_.required_group
                                         : std::vector<std::string>{"LX", "LY", "1"};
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
    for (const std::string& side : sides_)
      text += Line(Format("{} = {}", side, std::array{1 << 20, 1024, 64}.at(sides_.size() - 1)));
    text += "\n" + Line("[parameters]",
                        "Each is passed as -DNAME=value. The first values are the default.");
    const auto is_macro = [&](const char* name) {
      return std::ranges::any_of(macros_, [&](const auto& macro) { return macro.first == name; });
    };
    if (kernel_.required_group.empty() && !is_macro("LX"))
      text += sides_.size() == 1 ? "LX = [64, 32, 128, 256]\n" : "LX = [8, 16, 32]\n";
    if (kernel_.required_group.empty() && !is_macro("LY") && sides_.size() > 1)
      text += "LY = [8, 1, 2, 4]\n";
    for (const auto& [name, value] : macros_)
      text += Line(Format("{} = [{}]", name, value.empty() ? "1" : value),
                   value.empty() ? "TODO: the source uses it, and does not define it."
                                 : "The source's own default. Add others to try.");
    return text;
  }

  std::string ValueFor(const KernelParameter& parameter, DataType type) const {
    const std::string name = Lower(parameter.name);
    const auto is = [&](std::initializer_list<const char*> words) {
      return std::ranges::any_of(words, [&](std::string_view word) {
        return word.size() < 3 ? name == word : Contains(name, word);
      });
    };
    std::string value = IsReal(type.element) ? "1.0" : "1";
    if (!IsReal(type.element) && BytesOf(type.element) >= 4) {
      if (is({"n", "count", "size", "len", "num", "total"}))
        value = Quoted(sides_.size() > 1 && is({"n"}) ? "W" : Count());
      if (is({"w", "nx", "width", "col", "pitch", "stride"})) value = Quoted(sides_[0]);
      if (sides_.size() > 1 && is({"h", "ny", "height", "row"})) value = Quoted("H");
      if (sides_.size() > 2 && is({"d", "nz", "depth"})) value = Quoted("D");
      if (is({"offset"})) value = "0";
    }
    return type.lanes == 1 ? value : "[" + Join(std::vector(type.lanes, value), ", ") + "]";
  }

  static std::string Output(bool real, bool read_too, const std::string& name) {
    return Line("output = true") +
           (read_too ? Line("fill = \"random\"", "It is read too, so it is updated in place.")
                     : "") +
           (real ? Line("tolerance = 1e-5", "Left out, it must be exact.") : "") +
           Line("# expect = \"...\"",
                Format("{}[i], from i and the inputs. Or expect_file.", name));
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
             (parameter.write_only ? Output(!whole, false, parameter.name) : "");
    }
    const std::string written(Trim(parameter.type.substr(0, parameter.type.find('*'))));
    const auto known = TypeInSource(written, source_);
    const DataType type = known.value_or(DataType());
    if (!known && !Contains(source_, "define " + written) && !Contains(source_, written + ";") &&
        !Contains(type_options_, "-D" + written + "="))
      type_options_ += Format(" -D{}=float", written);
    const std::string text =
        Line("type = " + Quoted(type.Name()),
             known ? "" : Format("TODO: the type that {} stands for.", written));
    if (parameter.space == "private")
      return text + Line("value = " + ValueFor(parameter, type), "TODO: check this guess.");
    if (parameter.space == "local")
      return text + Line("local = true") +
             Line("count = " + Quoted(Join(Group(), " * ")), "TODO: for one group.");
    const Usage usage =
        kernel_.body.empty() ? Usage{.written = true} : UsageOf(kernel_, parameter.name);
    const std::string count = parameter.space == "constant"
                                  ? Line("count = 256", "TODO: its elements.")
                                  : Line("count = " + Quoted(Count()));
    if (usage.written && !parameter.read_only)
      return text + count + Output(IsReal(type.element), usage.read, parameter.name);
    return text + count +
           Line("fill = \"random\"", "Or an expression in i, or file = \"data.npy\".") +
           (IsReal(type.element) ? ""
                                 : Line(Format("# range = [0, \"{}\"]", Count()),
                                        "TODO: needed if it holds indices."));
  }

  const std::string& source_;
  KernelText kernel_;
  Signature signature_;
  std::vector<std::string> sides_;
  std::vector<std::pair<std::string, std::string>> macros_;
  std::string type_options_;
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
  const std::string source = JoinedSource(files, {itself}, folders);
  KernelText kernel = Chosen(file, KernelsInText(source), entry, !options.empty());
  if (!kernel.signature || !options.empty())
    kernel.signature = ask_driver(source, for_driver, kernel.name);
  return Drafter(source, kernel).Text(file, options);
}

}  // namespace malibench::manifest

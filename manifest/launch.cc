#include "manifest/launch.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "manifest/signature_check.h"
#include "manifest/source/source.h"

namespace malibench::manifest {
namespace {

using Options = std::function<std::string(const Configuration&)>;

const Entry& Inherited(const Entry& table, const Entry& manifest, const char* key,
                       const char* cure) {
  return table.Find(key) != nullptr ? *table.Find(key) : manifest.Need(key, cure);
}

Options WithDefinitions(const std::vector<Axis>& axes, const Options& own) {
  return [axes, own](const Configuration& config) {
    const std::string given = own(config);
    std::vector<std::string> words;
    for (const Axis& axis : axes) {
      if (!Contains(given, "-D" + axis.name + "="))
        words.push_back(Format("-D{}={}", axis.name, ValueText(config.values.at(axis.name))));
    }
    if (!given.empty()) words.push_back(given);
    return Join(words, " ");
  };
}

// Otherwise a search would build one and the same kernel under many names.
void RefuseFixedParameters(const Entry& options, const Names& names) {
  for (const std::string& word : OptionWords(options.text)) {
    for (const Axis& axis : names.axes()) {
      if (word.starts_with("-D" + axis.name + "=") && !Contains(word, "{") && !Contains(word, "("))
        options.Refuse(Format("{} fixes the parameter {}. Take it out of 'options'.", Excerpt(word),
                              axis.name));
    }
  }
}

// The compiler would read files that the results know nothing of, and that a board lacks.
void RefuseHiddenIncludes(const Entry& options) {
  for (const std::string& word : OptionWords(options.text)) {
    for (const char* option :
         {"-include", "--include", "-imacros", "-isystem", "-iquote", "-idirafter"}) {
      if (word.starts_with(option))
        options.Refuse(
            Format("{} brings in files that cannot be followed. List a file under "
                   "'source', or name a folder with -I.",
                   option));
    }
  }
}

// A parameter's value is not known yet, so it stands for itself.
std::string Definitions(std::string options, const Names& names) {
  for (const Axis& axis : names.axes()) options += Format(" -D{0}={0}", axis.name);
  return options;
}

void RefuseRedefinedParameters(const Entry& source, const std::string& text, const Names& names) {
  const std::set<std::string> fixed = UnconditionalMacros(text);
  for (const Axis& axis : names.axes()) {
    if (axis.values.size() > 1 && fixed.contains(axis.name))
      source.Refuse(
          Format("the source has its own #define {0}, which overrides the parameter. Put #ifndef "
                 "{0} and #endif around it.",
                 axis.name));
  }
}

Program ReadProgram(const Entry& table, const Entry& manifest, const Names& names, FileSet& files) {
  Entry options{.kind = Entry::kText};
  for (const Entry* from : {&manifest, &table}) {
    if (from->Find("options") != nullptr) options = *from->Find("options");
  }
  options.Text();
  const std::vector<std::string> folders = TakeIncludeFolders(options.text);
  RefuseHiddenIncludes(options);
  if (&table == &manifest) RefuseFixedParameters(options, names);
  const Entry& source = Inherited(table, manifest, "source", "Write source = \"my_kernel.cl\".");
  std::vector<InputFile> sources;
  std::vector<std::string> shown;
  for (const Entry& item : source.Items()) {
    const auto file = files.Find(item.Text());
    if (!file)
      item.Refuse(Format("there is no file {}. Paths are relative to the manifest.", item.text));
    sources.push_back(*file);
    shown.push_back(file->name);
  }
  if (sources.empty()) source.Refuse("'source' is empty. Name the kernel's file.");
  const auto text = std::make_shared<const std::string>(
      JoinedSource(files, sources, folders, Definitions(options.text, names)));
  if (&table == &manifest) RefuseRedefinedParameters(source, *text, names);
  return {Join(shown, ", "), text, WithDefinitions(names.axes(), names.Template(options))};
}

std::vector<Formula> ReadExtent(const Entry* entry, const Names& names, size_t dimensions) {
  std::vector<Formula> sides;
  if (entry == nullptr) return sides;
  for (const Entry& item : entry->Items()) sides.push_back(names.OfParameters(item));
  if (sides.empty() || sides.size() > 3)
    entry->Refuse(Format("'{}' takes one to three sizes.", entry->key));
  if (dimensions != 0 && sides.size() != dimensions)
    entry->Refuse(Format("'{}' has {} sizes, and 'global' has {}. Give them the same number.",
                         entry->key, sides.size(), dimensions));
  return sides;
}

RangeOf ReadRange(const Entry& table, const Names& names) {
  // Beyond this a 32-bit board would run fewer work-items than the desk does.
  constexpr uint64_t kLongestSide = UINT32_MAX;
  const auto global = ReadExtent(
      &table.Need("global", "Write the work-items, such as global = [\"W\", \"H\"]."), names, 0);
  const auto local = ReadExtent(table.Find("local"), names, global.size());
  const auto offset = ReadExtent(table.Find("offset"), names, global.size());
  return [=](const Configuration& config) {
    Range range{.dimensions = static_cast<uint32_t>(global.size())};
    Extent group{1, 1, 1};
    for (size_t i = 0; i < global.size(); ++i) {
      range.global.at(i) = global[i].CountAt(config);
      if (!offset.empty()) range.offset.at(i) = offset[i].CountAt(config, 0);
      if (!local.empty()) group.at(i) = local[i].CountAt(config);
      if (std::max(range.global.at(i) + range.offset.at(i), group.at(i)) > kLongestSide)
        global[i].entry().Refuse(
            Format("a side of the range passes the limit of {} work-items. Make it smaller.",
                   kLongestSide));
    }
    if (!local.empty()) range.local = group;
    return range;
  };
}

}  // namespace

Kernel ReadLaunch(const Entry& table, const Entry& manifest, const Names& names, FileSet& files,
                  const std::vector<Declared>& declared, const Configuration& standard) {
  const Entry& name =
      Inherited(table, manifest, "kernel", "Name the function, such as kernel = \"blur\".");
  if (!IsIdentifier(name.Text())) name.Refuse("'kernel' must be the name of a function.");
  const Entry& ranges = table.Find("global") != nullptr ? table : manifest;
  for (const char* key : {"local", "offset"}) {
    if (&ranges != &table && table.Find(key) != nullptr)
      table.Find(key)->Refuse(Format("'{}' needs a 'global' beside it.", key));
  }
  Kernel kernel{ReadProgram(table, manifest, names, files), name.text, ReadRange(ranges, names)};
  kernel.origin = name.where;
  kernel.program.needs_are_known = false;
  for (const Declared& one : declared) {
    kernel.program.needs_double |= one.array.type == Element::kDouble;
    kernel.program.needs_int64 |=
        one.array.type == Element::kLong || one.array.type == Element::kUlong;
  }
  kernel.validate = [declared, name, source = kernel.program.source,
                     options = kernel.program.options(standard)](const Signature& signature) {
    ValidateSignature(declared, name, *source, options, signature);
  };
  // Its formulas may have no value. Whether it can be launched is for the device to say.
  kernel.range(standard);
  return kernel;
}

}  // namespace malibench::manifest

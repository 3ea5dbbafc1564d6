#include "manifest/launch.h"

#include <algorithm>
#include <numeric>

#include "base/compiler_text.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/signature_check.h"
#include "manifest/source/source.h"
#include "manifest/source/tokens.h"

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

void RefuseRedefinedParameters(const Entry& source, const std::set<std::string>& fixed,
                               const Names& names) {
  for (const Axis& axis : names.axes()) {
    if (axis.values.size() > 1 && fixed.contains(axis.name))
      source.Refuse(
          Format("the source has its own #define {0}, which overrides the parameter. Put #ifndef "
                 "{0} and #endif around it.",
                 axis.name));
  }
}

Program ReadProgram(const Entry& table, bool is_reference, LaunchContext& context) {
  const Entry& manifest = context.manifest;
  const Names& names = context.names;
  Entry options{.kind = Entry::kText};
  for (const Entry* from : {&manifest, &table}) {
    if (from->Find("options") != nullptr) options = *from->Find("options");
  }
  options.Text();
  const std::vector<std::string> folders = TakeIncludeFolders(options.text);
  RefuseHiddenIncludes(options);
  if (!is_reference) RefuseFixedParameters(options, names);
  const Entry& source = Inherited(table, manifest, "source", "Write source = \"my_kernel.cl\".");
  std::vector<InputFile> sources;
  std::vector<std::string> shown;
  for (const Entry& item : source.Items()) {
    const auto file = context.files.Find(item.Text());
    if (!file)
      item.Refuse(Format("there is no file {}. Paths are relative to the manifest.", item.text));
    sources.push_back(*file);
    shown.push_back(file->name);
  }
  if (sources.empty()) source.Refuse("'source' is empty. Name the kernel's file.");
  const Source& joined = context.sources.Joined(sources, folders, Definitions(options.text, names));
  if (!is_reference) RefuseRedefinedParameters(source, joined.fixed_macros, names);
  const Tokens in_options = TokensOf(Replaced(options.text, "-D", " "));
  std::vector<Axis> used = Filtered(names.axes(), [&](const Axis& axis) {
    return joined.MayUse(axis.name) || Has(in_options, axis.name);
  });
  for (const Axis& axis : is_reference ? std::vector<Axis>() : used)
    context.in_sources.insert(axis.name);
  // A pipeline's program then stays the same when a parameter of another launch changes.
  if (manifest.Find("launch") == nullptr) used = names.axes();
  if (const Entry* on_host = manifest.Find("host_parameters")) {
    for (const Entry& name : on_host->Items()) {
      if (!Has(names.axes(), name.Text(), &Axis::name))
        name.Refuse(Format("no parameter is named '{}'.{}", Excerpt(name.text),
                           DidYouMean(name.text, Mapped(names.axes(), &Axis::name))));
      std::erase_if(used, [&](const Axis& axis) { return axis.name == name.text; });
    }
  }
  return {Join(shown, ", "), joined.text, WithDefinitions(used, names.TemplateOf(options).at)};
}

std::vector<Formula> ReadExtent(const Entry* entry, const Names& names, size_t dimensions) {
  std::vector<Formula> sides;
  if (entry == nullptr) return sides;
  for (const Entry& item : entry->Items()) sides.push_back(names.OfStep(item));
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
  // Only a parameter's own 0 leaves the group to the driver. An expression's is likely a mistake.
  const bool may_be_open = std::ranges::all_of(local, [&](const Formula& side) {
    return Has(names.axes(), side.entry().text, &Axis::name);
  });
  return [=](const Configuration& config) {
    const bool is_open = may_be_open && std::ranges::none_of(local, [&](const Formula& side) {
                           return side.At(config).IsTrue();
                         });
    Range range{.dimensions = static_cast<uint32_t>(global.size())};
    Extent group{1, 1, 1};
    for (size_t i = 0; i < global.size(); ++i) {
      range.global.at(i) = global[i].CountAt(config);
      if (!offset.empty()) range.offset.at(i) = offset[i].CountAt(config, 0);
      if (!is_open) group.at(i) = local[i].CountAt(config);
      if (std::max(range.global.at(i) + range.offset.at(i), group.at(i)) > kLongestSide)
        global[i].entry().Refuse(
            Format("a side of the range passes the limit of {} work-items. Make it smaller.",
                   kLongestSide));
    }
    if (!is_open) range.local = group;
    return range;
  };
}

const Entry* RangeTable(const Entry& table, const Entry& manifest) {
  if (table.Find("global") != nullptr || manifest.Find("global") == nullptr) return &table;
  for (const char* key : {"local", "offset"}) {
    if (table.Find(key) != nullptr)
      table.Find(key)->Refuse(Format("'{}' needs a 'global' beside it.", key));
  }
  return &manifest;
}

std::vector<size_t> PlacesTaken(const Entry& table, const LaunchContext& context) {
  const std::vector<Declared>& declared = context.variants->at(0).declared;
  for (const Entry* from : {&table, &context.manifest}) {
    if (const Entry* list = from->Find("arguments")) return PlacesNamed(*list, declared);
  }
  std::vector<size_t> all(declared.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void SuitArguments(DeclaredLaunch& launch, const Entry& name, const LaunchContext& context) {
  Kernel& kernel = launch.kernel;
  for (const size_t place : launch.places) {
    const Element type = context.variants->at(launch.variant).declared[place].array.type;
    kernel.program.needs_double |= type == Element::kDouble;
    kernel.program.needs_int64 |= type == Element::kLong || type == Element::kUlong;
  }
  const Entry& manifest = context.manifest;
  const Entry* reference = manifest.Find("reference");
  const bool in_pipeline = manifest.Find("launch") != nullptr || manifest.Find("swap") != nullptr ||
                           (reference != nullptr && reference->kind == Entry::kList);
  kernel.validate = [variants = context.variants, variant = launch.variant, places = launch.places,
                     name, in_pipeline, source = kernel.program.source,
                     options = kernel.program.options(context.standard.With(kernel.variant))](
                        const Signature& signature) {
    ValidateSignature(
        Mapped(places, [&](size_t place) { return variants->at(variant).declared[place]; }), name,
        in_pipeline, *source, options, signature);
  };
}

}  // namespace

std::vector<size_t> PlacesNamed(const Entry& list, const std::vector<Declared>& declared) {
  return Mapped(list.Items(), [&](const Entry& item) {
    if (!Has(declared, item.Text(), &Declared::name))
      item.Refuse(Format("no [[argument]] is named '{}'.{}", Excerpt(item.text),
                         DidYouMean(item.text, Mapped(declared, &Declared::name))));
    return IndexOf(declared, item.text, &Declared::name);
  });
}

std::vector<DeclaredLaunch> ReadLaunch(const Entry& table, bool is_reference,
                                       LaunchContext& context) {
  constexpr size_t kMaxKernels = 16;
  const Names& names = context.names;
  const std::vector<Variant>& variants = *context.variants;
  const Entry& given = table.Find("kernel") != nullptr || context.manifest.Find("kernel") == nullptr
                           ? table.Need("kernel", "Name the function, such as kernel = \"blur\".")
                           : *context.manifest.Find("kernel");
  const Template function = names.TemplateOf(given);
  const RangeOf range = ReadRange(*RangeTable(table, context.manifest), names);
  Kernel common{ReadProgram(table, is_reference, context), "", range};
  common.origin = given.where;
  common.program.needs_are_known = false;
  if (const Entry* when = table.Find("when")) {
    common.when = [formula = names.OfStep(*when)](const Configuration& config) {
      return formula.At(config).IsTrue();
    };
  }
  // Its formulas may have no value. Whether it can be launched is for the device to say.
  if (!common.when || common.when(context.standard)) range(context.standard);
  const std::vector<size_t> places = PlacesTaken(table, context);
  if (!is_reference) {
    RefuseRaces(variants[0].declared, places);
    context.choosing_kernels.insert(function.parameters.begin(), function.parameters.end());
  }
  std::vector<DeclaredLaunch> launches;
  for (size_t variant = 0; variant < variants.size(); ++variant) {
    if (is_reference ? variant > 0 : !variants[variant].in_space) continue;
    const Configuration& types = variants[variant].values;
    const std::vector<std::string> others = Filtered(
        function.parameters, [&](const std::string& name) { return !types.values.contains(name); });
    for (const Configuration& choice : CombinationsOf(names.axes(), others, kMaxKernels, given)) {
      if (is_reference && !context.standard.Includes(choice)) continue;
      DeclaredLaunch& launch = launches.emplace_back(DeclaredLaunch{common, places, variant});
      launch.kernel.variant = choice.With(types);
      Entry name = given;
      launch.kernel.name = name.text = function.at(launch.kernel.variant);
      if (!IsIdentifier(name.text)) name.Refuse("'kernel' must be the name of a function.");
      SuitArguments(launch, name, context);
    }
  }
  return launches;
}

}  // namespace malibench::manifest

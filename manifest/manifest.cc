#include "manifest/manifest.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "base/format.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/by_value.h"
#include "manifest/launch.h"
#include "manifest/source/kernel_text.h"
#include "manifest/source/source.h"

namespace malibench::manifest {
namespace {

CaseId ReadId(const Entry& manifest, const Names& names) {
  const Entry& name =
      manifest.Find("name") != nullptr
          ? *manifest.Find("name")
          : manifest.Need("kernel", "Name the function, such as kernel = \"blur\".");
  std::string plain = name.Text();
  std::ranges::replace_if(plain, [](char c) { return c == '-' || c == '.'; }, '_');
  if (plain.empty() || plain.size() > 64 || !IsIdentifier("_" + plain))
    name.Refuse(
        "a name has up to 64 letters, digits, '_', '-' and '.', since it becomes part of the "
        "case's name.");
  std::vector<Coordinate> axes;
  for (const auto& [key, value] : names.changes()) axes.emplace_back(key, value);
  return {"user", name.text, axes};
}

// A rule that has no value, as by dividing by zero, allows nothing.
Constraint AsConstraint(const Formula& rule) {
  return {[rule](const Configuration& config) {
            try {
              return rule.At(config).IsTrue();
            } catch (const InputError&) {
              return false;
            }
          },
          rule.Parameters()};
}

Space ReadSpace(const Entry& manifest, const Names& names) {
  constexpr size_t kMaxRules = 256;
  Space space{.axes = names.axes()};
  const Entry* require = manifest.Find("require");
  const std::vector<Entry> rules = require != nullptr ? require->Items() : std::vector<Entry>();
  if (rules.size() > kMaxRules) require->Refuse(Format("the limit is {} rules.", kMaxRules));
  std::vector<const Entry*> of_parameters;
  for (const Entry& entry : rules) {
    const Formula rule = names.OfParameters(entry);
    if (!rule.Parameters().empty()) {
      space.constraints.push_back(AsConstraint(rule));
      of_parameters.push_back(&entry);
    } else if (!rule.At().IsTrue()) {
      entry.Refuse(
          Format("these sizes break \"{}\" in 'require', so no configuration is left. Change a "
                 "size, or the rule.",
                 Excerpt(entry.text)));
    }
  }
  if (const auto first = space.FirstAllowed()) {
    space.seeds = {*first};
    return space;
  }
  // The rule to blame is the first with which nothing is left.
  const std::vector<Constraint> all = std::exchange(space.constraints, {});
  do {
    space.constraints.push_back(all[space.constraints.size()]);
  } while (space.constraints.size() < all.size() && space.FirstAllowed());
  const Entry& culprit = *of_parameters[space.constraints.size() - 1];
  culprit.Refuse(
      Format("no configuration was found that 'require' allows: \"{}\" rules out the last. Loosen "
             "it, or add values to [parameters].",
             Excerpt(culprit.text)));
}

std::optional<uint64_t> ReadAmount(const Entry& manifest, const char* key, const Names& names) {
  const Entry* entry = manifest.Find(key);
  return entry != nullptr ? std::optional(names.OfSizes(*entry).CountAt({})) : std::nullopt;
}

// Their formulas may have no value, which the user should hear before anything runs.
void TryValues(const std::vector<Declared>& declared, const Configuration& config) {
  for (const Declared& one : declared) {
    if (!one.value) continue;
    if (const auto* scalar = std::get_if<Scalar>(&*one.value)) scalar->bytes(config);
    if (const auto* local = std::get_if<LocalMemory>(&*one.value)) local->bytes(config);
  }
}

// A buffer's shape is not declared, but most have a row for each row of work-items.
void GuessRows(const Range& range, std::vector<Declared>& declared) {
  for (Declared& one : declared) {
    if (one.kind == Declared::kBuffer && range.dimensions == 2 &&
        one.array.count % range.global[1] == 0)
      one.array.row_elements = static_cast<uint32_t>(one.array.count / range.global[1]);
    for (const Array& second : {one.array.second, one.array.second_unsigned}) {
      if (second) second->row_elements = one.array.row_elements;
    }
  }
}

void NestStructsAsInSource(const Kernel& kernel, const Names& names,
                           std::vector<Declared>& declared) {
  const auto is_struct = [](const Declared& one) { return one.entry.Find("fields") != nullptr; };
  if (std::ranges::none_of(declared, is_struct)) return;
  const std::string& source = *kernel.program.source;
  for (const KernelText& text : KernelsInText(source)) {
    if (text.name != kernel.name || !text.signature || text.signature->size() != declared.size())
      continue;
    for (size_t i = 0; i < declared.size(); ++i) {
      if (is_struct(declared[i]))
        declared[i].value = ReadStruct(*declared[i].entry.Find("fields"), names,
                                       FieldsOf(source, (*text.signature)[i].type));
    }
  }
}

std::set<std::string> OptionsStartingWith(const char* start, const Kernel& kernel,
                                          const Configuration& config) {
  std::set<std::string> options;
  for (const std::string& word : OptionWords(kernel.program.options(config))) {
    if (word.starts_with(start)) options.insert(word);
  }
  return options;
}

bool IsLearnt(const Declared& one) { return one.output && !one.same_as && !one.array.expected; }

// The places of the arguments that a reference takes, in its own order.
std::vector<size_t> ReferencePlaces(const Entry* table, const std::vector<Declared>& declared) {
  const Entry* list = table != nullptr ? table->Find("arguments") : nullptr;
  std::vector<size_t> places(list == nullptr ? declared.size() : 0);
  std::iota(places.begin(), places.end(), 0);
  if (list == nullptr) return places;
  const auto memory_of = [&](size_t place) { return declared[place].same_as.value_or(place); };
  for (const Entry& item : list->Items()) {
    const auto found = std::ranges::find(declared, item.Text(), &Declared::name);
    if (found == declared.end())
      item.Refuse(Format("no [[argument]] is named '{}'.", Excerpt(item.text)));
    places.push_back(found - declared.begin());
  }
  for (size_t i = 0; i < declared.size(); ++i) {
    if (IsLearnt(declared[i]) && std::ranges::count(places, i, memory_of) == 0)
      list->Refuse(Format("the reference must write '{}'. List it here, or give it an 'expect'.",
                          declared[i].name));
  }
  return places;
}

template <typename T>
std::vector<T> Picked(const std::vector<T>& all, const std::vector<size_t>& places) {
  return Mapped(places, [&](const size_t place) { return all[place]; });
}

// That of its widest real output. Failing that, floats if it is given any, and otherwise integers.
std::string ArithmeticOf(const std::vector<Declared>& declared) {
  Element widest = Element::kInt;
  bool given_reals = false;
  for (const Declared& one : declared) {
    if (one.kind == Declared::kSampler || !IsReal(one.type.element)) continue;
    given_reals = true;
    if (one.output) widest = std::max(widest, one.type.element);
  }
  return NameOf(given_reals && !IsReal(widest) ? Element::kFloat : widest);
}

std::map<std::string, double> SizesOf(const Names& names, const std::vector<Declared>& declared) {
  std::map<std::string, double> sizes = names.Sizes();
  for (const Declared& one : declared) {
    if (one.value || one.same_as) continue;
    sizes[one.name + "[]"] = static_cast<double>(one.array.count);
    if (one.output) sizes["[]"] += static_cast<double>(one.array.count);
  }
  return sizes;
}

Case ReadCase(FileSet& files, const std::map<std::string, std::string>& sets) {
  const Entry manifest = ParseToml(TextOf(files.files()[0]), files.files()[0].name);
  if (manifest.children.empty())
    manifest.Refuse("it is empty. 'malibench init KERNEL.cl' prints a manifest to start from.");
  manifest.Allow({"name", "source", "kernel", "options", "global", "local", "offset", "require",
                  "bytes", "flops", "sizes", "parameters", "argument", "reference"},
                 "the top of a manifest");
  const Names names(manifest, sets);
  Case bench_case{
      .id = ReadId(manifest, names), .preset = Preset::kQuick, .space = ReadSpace(manifest, names)};
  const Configuration standard = bench_case.space.seeds[0];
  std::vector<Declared> declared = ReadArguments(manifest, names, files);
  TryValues(declared, standard);
  const Kernel kernel = ReadLaunch(manifest, manifest, names, files, declared, standard);
  GuessRows(kernel.range(standard), declared);
  NestStructsAsInSource(kernel, names, declared);

  const bool learns = std::ranges::any_of(declared, IsLearnt);
  const Entry* table = manifest.Find("reference");
  if (table != nullptr)
    table->Allow({"source", "kernel", "options", "global", "local", "offset", "arguments"},
                 "[reference]");
  const std::vector<size_t> places = ReferencePlaces(table, declared);
  Kernel reference = table != nullptr ? ReadLaunch(*table, manifest, names, files,
                                                   Picked(declared, places), standard)
                                      : kernel;
  // The same code, and the same options of one kind.
  const auto shares = [&](const char* start) {
    return reference.name == kernel.name && *reference.program.source == *kernel.program.source &&
           OptionsStartingWith(start, reference, standard) ==
               OptionsStartingWith(start, kernel, standard);
  };
  const bool is_itself = shares("");
  if (is_itself) reference.program.DisableOptimiser();
  const CheckKind check = !learns     ? CheckKind::kExpected
                          : is_itself ? CheckKind::kConsistent
                                      : CheckKind::kReference;

  Plan common{
      .useful_bytes = ReadAmount(manifest, "bytes", names),
      .operations = ReadAmount(manifest, "flops", names),
      .restores_arrays = true,
      .may_print = Contains(*kernel.program.source, "printf"),
      .launch = LaunchPolicy::kExact,
      .verification =
          {.check = check,
           .rigour = Verification::kThreeLaunches,
           .reference_config = standard,
           .unsigned_inputs = UnsignedInputs(declared),
           .advice_if_wrong =
               "'malibench check --manifest' tells a fault of the kernel from one of the driver"},
      .sizes = SizesOf(names, declared)};
  if (check == CheckKind::kReference && shares("-D"))
    common.notes = {
        "the reference is the same code with other compiler options, so a mistake in that code "
        "would pass"};
  if (check == CheckKind::kConsistent) {
    common.warnings = {
        "the weakest check: it agrees with its own default configuration, which may itself be "
        "wrong. Add 'expect' or a [reference]"};
  } else {
    common.notes.push_back(Format("checked against {}", CheckedAgainst(check)));
  }
  bench_case.require_same_data = [checks = files.data_checks] {
    for (const auto& require : checks) require();
  };
  if (common.useful_bytes && common.operations) bench_case.arithmetic = ArithmeticOf(declared);
  bench_case.plan = [=](const Params&) {
    const std::vector<Argument> arguments = MakeArguments(declared);
    const auto step = [](Kernel launched, const std::vector<Argument>& taken) {
      launched.arguments = taken;
      return std::vector<Step>{launched};
    };
    Plan plan = common;
    for (const Argument& argument : arguments) {
      if (const auto* use = std::get_if<ArrayUse>(&argument)) AddOnce(plan.arrays, use->array);
    }
    plan.steps = step(kernel, arguments);
    if (learns) plan.verification.reference = step(reference, Picked(arguments, places));
    return plan;
  };
  bench_case.describe = [check, standard,
                         combinations = bench_case.space.Combinations()](Json& json) {
    json.update({{"check", check}, {"config", standard}, {"combinations", combinations}});
  };
  return bench_case;
}

// Every worker is a fork of the process that read the manifest, so an edit during a run changes
// nothing.
std::optional<std::pair<UserKernel, Case>>& LastRead() {
  static std::optional<std::pair<UserKernel, Case>> last;
  return last;
}

}  // namespace

UserKernel Gather(const std::string& file, const std::map<std::string, std::string>& sets) {
  if (file.ends_with(".cl"))
    throw InputError(
        Format("{0} is a kernel, not a manifest. 'malibench init {0}' prints one for it.", file));
  FileSet files(file);
  const Case bench_case = ReadCase(files, sets);
  return LastRead().emplace(UserKernel{files.files(), sets}, bench_case).first;
}

Family Declare(const UserKernel& kernel) {
  if (kernel.files.empty()) throw InputError("the run names no manifest.");
  auto& last = LastRead();
  if (!last || last->first != kernel) {
    FileSet files(kernel.files);
    last.emplace(kernel, ReadCase(files, kernel.sets));
  }
  const Case& bench_case = last->second;
  const LabelledCases itself = {{bench_case.name(), bench_case.id}};
  Family family = {
      {bench_case},
      {{.asks = Format("How fast is {}?", bench_case.name()),
        .subject = itself,
        .kind = Question::kFigure,
        .says =
            "{subject} takes {subject.time}[, and moves {subject.rate}][, at {subject.flops}]."},
       {.asks = Format("What does tuning gain for {}?", bench_case.name()),
        .subject = itself,
        .kind = Question::kTuningGain}}};
  if (!bench_case.arithmetic.empty())
    family.traits = {{Trait::kOwnKernel, bench_case.arithmetic, {{bench_case.id, 0}}}};
  return family;
}

}  // namespace malibench::manifest

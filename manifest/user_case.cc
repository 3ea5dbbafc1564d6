#include "manifest/user_case.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "base/format.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/by_value.h"
#include "manifest/pipeline.h"
#include "manifest/plan_arrays.h"
#include "manifest/recorded.h"
#include "manifest/source/kernel_text.h"
#include "manifest/source/local_names.h"

namespace malibench::manifest {
namespace {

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

CountOf ReadAmount(const Entry* entry, const Names& names, bool by_variant) {
  if (entry == nullptr) return nullptr;
  return [formula = by_variant ? names.OfWords(*entry) : names.OfSizes(*entry)](
             const Configuration& config) { return formula.CountAt(config); };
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
void GuessRows(const Range& range, Declared& one) {
  if (one.kind == Declared::kBuffer && range.dimensions == 2 &&
      one.array.count % range.global[1] == 0)
    one.array.row_elements = static_cast<uint32_t>(one.array.count / range.global[1]);
  for (const Array& second : {one.array.second, one.array.second_unsigned}) {
    if (second) second->row_elements = one.array.row_elements;
  }
}

void NestStructsAsInSource(const DeclaredLaunch& launch, const Names& names,
                           std::vector<Declared>& declared) {
  const auto fields = [&](size_t place) { return declared[place].entry.Find("fields"); };
  if (std::ranges::none_of(launch.places, fields)) return;
  const std::string& source = *launch.kernel.program.source;
  for (const KernelText& text : KernelsInText(source)) {
    if (text.name != launch.kernel.name || !text.signature ||
        text.signature->size() != launch.places.size())
      continue;
    for (size_t i = 0; i < launch.places.size(); ++i) {
      if (const Entry* list = fields(launch.places[i]))
        declared[launch.places[i]].value =
            ReadStruct(*list, names, FieldsOf(source, (*text.signature)[i].type));
    }
  }
}

// What only the launches show of the arguments.
void CompleteArguments(const Pipeline& pipeline, const LaunchContext& context,
                       std::vector<Variant>& variants) {
  for (const DeclaredLaunch& launch : pipeline.launches) {
    const Kernel& kernel = launch.kernel;
    NestStructsAsInSource(launch, context.names, variants[launch.variant].declared);
    if (!context.standard.Includes(kernel.variant) || kernel.when) continue;
    for (const size_t place : launch.places)
      GuessRows(kernel.range(context.standard), variants[0].declared[place]);
  }
}

// That of its widest real output. Failing that, floats if it is given any, and otherwise integers.
std::string ArithmeticOf(const std::vector<Declared>& declared) {
  Element widest = Element::kInt;
  bool given_reals = false;
  for (const Declared& one : declared) {
    if (one.kind == Declared::kSampler || one.entry.IsSet("null") || !IsReal(one.type.element))
      continue;
    given_reals = true;
    if (one.output) widest = std::max(widest, one.type.element);
  }
  return NameOf(given_reals && !IsReal(widest) ? Element::kFloat : widest);
}

std::map<std::string, double> SizesOf(const Names& names, const std::vector<Declared>& declared) {
  std::map<std::string, double> sizes = names.Sizes();
  for (const Declared& one : declared) {
    if (!one.HasMemory() || one.array.scratch) continue;
    sizes[one.name + "[]"] = static_cast<double>(one.array.count);
    if (one.output) sizes["[]"] += static_cast<double>(one.array.count);
  }
  return sizes;
}

std::vector<std::string> UnusedParameters(const LaunchContext& context) {
  std::vector<std::string> warnings;
  for (const Axis& axis : context.names.axes()) {
    if (context.names.used().contains(axis.name) || context.in_sources.contains(axis.name))
      continue;
    warnings.push_back(Format(
        "nothing uses the parameter {}: no source names it, and no range, option or argument "
        "does. Check its spelling, or take it out",
        axis.name));
  }
  return warnings;
}

std::vector<std::string> ReadAllowedRaces(const Entry& manifest, const Pipeline& pipeline,
                                          const std::vector<Declared>& declared) {
  const Entry* list = manifest.Find("allow_races");
  if (list == nullptr) return {};
  std::vector<std::string> known = Mapped(declared, &Declared::name);
  known.emplace_back("local");
  for (const DeclaredLaunch& launch : pipeline.launches)
    Append(known, LocalNames(*launch.kernel.program.source));
  return Mapped(list->Items(), [&](const Entry& name) {
    if (!Has(known, name.Text()))
      name.Refuse(Format("no argument or local array is named '{}'.{}", Excerpt(name.text),
                         DidYouMean(name.text, known)));
    return name.text;
  });
}

// All that a case's plan is made from.
struct Declaration {
  Plan MakePlan() const {
    const std::vector<std::vector<Array>> arrays = MakeArrays(*variants, names);
    const auto steps_of = [&](const Pipeline& pipeline) {
      return Mapped(pipeline.launches, [&](const DeclaredLaunch& launch) -> Step {
        Kernel kernel = launch.kernel;
        kernel.arguments = Mapped(launch.places, [&](size_t place) {
          return ArgumentFor(variants->at(launch.variant).declared, arrays[launch.variant], place);
        });
        return kernel;
      });
    };
    Plan plan = common;
    plan.steps = steps_of(own);
    plan.verification.reference = steps_of(reference);
    for (size_t variant = 0; variant < arrays.size(); ++variant) {
      if (!variants->at(variant).in_space && reference.launches.empty()) continue;
      for (const Array& array : arrays[variant]) {
        if (array) AddOnce(plan.arrays, array);
      }
      for (const auto& [first, second] : swaps)
        plan.swaps.emplace_back(arrays[variant][first], arrays[variant][second]);
    }
    return plan;
  }

  Names names;
  std::shared_ptr<const std::vector<Variant>> variants;
  Pipeline own;
  Pipeline reference;  // Empty if the manifest gives every output itself.
  std::vector<std::pair<size_t, size_t>> swaps;
  Plan common;
  bool has_reference = false;
};

// Chooses the check, and says how good it is.
void ChooseCheck(Declaration& declaration) {
  Plan& plan = declaration.common;
  Pipeline& reference = declaration.reference;
  const auto shares = [&](const char* start) {
    // Where --set has left out the widest types, any variant shows which code is the case's own.
    const Configuration& config = declaration.variants->at(0).in_space
                                      ? plan.verification.reference_config
                                      : plan.verification.space.seeds[0];
    Pipeline alike = reference;
    for (DeclaredLaunch& launch : alike.launches) launch.kernel.variant = {};
    return SharesCode(declaration.own, alike, config, start);
  };
  CheckKind& check = plan.verification.check;
  if (std::ranges::none_of(declaration.variants->at(0).declared, &Declared::IsLearnt)) {
    check = plan.verification.recorded ? CheckKind::kRecorded : CheckKind::kExpected;
    reference = {};
  } else if (!declaration.has_reference || shares("")) {
    check = CheckKind::kConsistent;
    for (DeclaredLaunch& launch : reference.launches) launch.kernel.program.DisableOptimiser();
    plan.warnings.insert(
        plan.warnings.begin(),
        Format("the weakest check: it agrees with its own default configuration{}, which "
               "may itself be wrong. Add 'expect' or a [reference]",
               plan.verification.reference_config == plan.verification.space.seeds[0]
                   ? ""
                   : " at " + declaration.variants->at(0).values.Text()));
    return;
  } else {
    check = CheckKind::kReference;
    if (shares("-D"))
      plan.notes = {
          "the reference is the same code with other compiler options, so a mistake in that code "
          "would pass"};
  }
  plan.notes.push_back(Format("checked against {}", CheckedAgainst(check)));
}

}  // namespace

Case ReadCase(const CaseId& id, const Entry& manifest, const Names& names, FileSet& files,
              SourceCache& sources) {
  // With a copy of the names, since a parameter that only a rule uses is still of no use.
  Case bench_case{.id = id, .preset = Preset::kQuick, .space = ReadSpace(manifest, Names(names))};
  const Configuration standard = bench_case.space.seeds[0];
  const auto variants =
      std::make_shared<std::vector<Variant>>(ReadVariants(manifest, names, files, standard));
  const std::vector<Declared>& widest = variants->at(0).declared;
  const std::vector<Declared>& usual = std::ranges::find_if(*variants, [&](const Variant& one) {
                                         return standard.Includes(one.values);
                                       })->declared;
  TryValues(usual, standard);

  LaunchContext context{manifest, names, files, sources, variants, standard};
  Declaration declaration{names, variants, ReadPipeline(context)};
  CompleteArguments(declaration.own, context, *variants);
  const CountOf bytes = ReadAmount(manifest.Find("bytes"), names, /*by_variant=*/true);
  const CountOf flops = ReadAmount(manifest.Find("flops"), names, /*by_variant=*/false);
  bench_case.warnings = UnusedParameters(context);
  declaration.has_reference = manifest.Find("reference") != nullptr;
  declaration.reference = ReadReference(context);
  declaration.swaps = ReadSwaps(context);
  declaration.common = {
      .repeats = declaration.own.repeats,
      .useful_bytes_at = bytes,
      .useful_bytes = bytes ? std::optional(bytes(standard)) : std::nullopt,
      .operations = flops ? std::optional(flops(standard)) : std::nullopt,
      .restores_arrays = true,
      .may_print = std::ranges::any_of(declaration.own.launches,
                                       [](const DeclaredLaunch& launch) {
                                         return Contains(*launch.kernel.program.source, "printf");
                                       }),
      .launch = LaunchPolicy::kExact,
      .verification = {.rigour = Verification::kThreeLaunches,
                       .reference_config = standard.With(variants->at(0).values),
                       .reference_repeats = declaration.reference.repeats,
                       .space = bench_case.space,
                       .unsigned_inputs = UnsignedInputs(widest),
                       .allowed_races = ReadAllowedRaces(manifest, declaration.own, widest),
                       .advice_if_wrong =
                           manifest.Find("recorded") != nullptr
                               ? "'malibench check --manifest' says whether that is only rounding, "
                                 "which a capture with --tolerance allows"
                               : "'malibench check --manifest' tells a fault of the kernel from "
                                 "one of the driver",
                       .recorded = ReadRecorded(declaration.own, context)},
      .sizes = SizesOf(names, widest),
      .warnings = bench_case.warnings};
  ChooseCheck(declaration);
  declaration.MakePlan();  // A `length` is first read there.

  const auto shared = std::make_shared<const Declaration>(std::move(declaration));
  bench_case.plan = [shared](const Params&) { return shared->MakePlan(); };
  bench_case.variants = VariantsToCompare(names, standard, context.choosing_kernels);
  if (bytes && flops) {
    bench_case.arithmetic = ArithmeticOf(usual);
    bench_case.useful_bytes = bytes(standard);
  }
  bench_case.require_same_data = [data_files = files.data_files] {
    for (const auto& [name, file] : data_files) file.require_unchanged();
  };
  bench_case.describe = [check = shared->common.verification.check, standard,
                         combinations = bench_case.space.Combinations()](Json& json) {
    json.update({{"check", check}, {"config", standard}, {"combinations", combinations}});
  };
  return bench_case;
}

}  // namespace malibench::manifest

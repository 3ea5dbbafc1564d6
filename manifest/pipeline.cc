#include "manifest/pipeline.h"

#include <algorithm>

#include "base/compiler_text.h"
#include "base/format.h"
#include "base/lists.h"
#include "manifest/source/source.h"

namespace malibench::manifest {
namespace {

constexpr size_t kMaxListedLaunches = 256;
constexpr uint64_t kMaxLaunchesInPass = 20'000;

// The top of a manifest is a pipeline of one.
std::vector<Entry> LaunchTables(const Entry& manifest, const char* key) {
  const Entry* list = manifest.Find(key);
  if (list == nullptr) return {manifest};
  std::vector<Entry> tables = list->Items();
  if (tables.empty() || tables.size() > kMaxListedLaunches)
    list->Refuse(Format("[[{}]] must be given from 1 to {} times. 'repeat' runs a list again.", key,
                        kMaxListedLaunches));
  for (const Entry& table : tables) {
    table.Allow({"source", "kernel", "options", "global", "local", "offset", "arguments", "when"},
                Format("[{}]", list->kind == Entry::kList ? Format("[{}]", key) : key));
  }
  return tables;
}

CountOf ReadRepeats(const Entry* entry, size_t launches, const LaunchContext& context) {
  if (entry == nullptr) return nullptr;
  const CountOf repeats = [formula = context.names.OfParameters(*entry),
                           launches](const Configuration& config) {
    const uint64_t count = formula.CountAt(config);
    if (count > kMaxLaunchesInPass / launches)
      formula.entry().Refuse(
          Format("'{}' comes to {}, and the limit is {} launches in all, which is {} repeats here. "
                 "Time fewer steps.",
                 formula.entry().key, count, kMaxLaunchesInPass, kMaxLaunchesInPass / launches));
    return count;
  };
  repeats(context.standard);
  return repeats;
}

Pipeline ReadLaunches(const std::vector<Entry>& tables, const Entry* repeat, bool is_reference,
                      LaunchContext& context) {
  Pipeline pipeline{.repeats = ReadRepeats(repeat, tables.size(), context)};
  for (uint32_t place = 0; place < tables.size(); ++place) {
    for (DeclaredLaunch& launch : ReadLaunch(tables[place], is_reference, context)) {
      launch.kernel.place = place;
      pipeline.launches.push_back(std::move(launch));
    }
  }
  return pipeline;
}

// The first argument that is `wanted`, and whose memory no launch takes.
template <typename Test>
const Declared* FirstLeftOut(const Pipeline& pipeline, const LaunchContext& context, Test wanted) {
  const std::vector<Declared>& declared = context.variants->at(0).declared;
  std::set<size_t> taken;
  for (const DeclaredLaunch& launch : pipeline.launches) {
    for (const size_t place : launch.places) taken.insert(declared[place].same_as.value_or(place));
  }
  for (const auto& [first, second] : ReadSwaps(context)) {
    if (taken.contains(first) || taken.contains(second)) taken.insert({first, second});
  }
  for (size_t place = 0; place < declared.size(); ++place) {
    if (std::invoke(wanted, declared[place]) && !taken.contains(place)) return &declared[place];
  }
  return nullptr;
}

}  // namespace

Pipeline ReadPipeline(LaunchContext& context) {
  const Entry& manifest = context.manifest;
  Pipeline pipeline =
      ReadLaunches(LaunchTables(manifest, "launch"), manifest.Find("repeat"), false, context);
  if (const Declared* lost = FirstLeftOut(
          pipeline, context, [](const Declared& one) { return one.writable && one.HasMemory(); }))
    lost->entry.Refuse(Format(
        "no launch takes '{}'. List it in the 'arguments' of the one that writes it.", lost->name));
  return pipeline;
}

Pipeline ReadReference(LaunchContext& context) {
  const Entry& manifest = context.manifest;
  const Entry* list = manifest.Find("reference");
  const Entry* repeat = manifest.Find("reference_repeat");
  if (repeat != nullptr && list == nullptr)
    repeat->Refuse("'reference_repeat' is for a [reference]. Add one, or take it out.");
  Pipeline pipeline =
      ReadLaunches(LaunchTables(manifest, list != nullptr ? "reference" : "launch"),
                   repeat != nullptr ? repeat : manifest.Find("repeat"), true, context);
  if (const Declared* lost = FirstLeftOut(pipeline, context, &Declared::IsLearnt)) {
    const Entry last = (list != nullptr ? *list : manifest).Items().back();
    (last.Find("arguments") != nullptr ? *last.Find("arguments") : last)
        .Refuse(Format("the reference must write '{}'. List it here, or give it an 'expect'.",
                       lost->name));
  }
  return pipeline;
}

std::vector<std::pair<size_t, size_t>> ReadSwaps(const LaunchContext& context) {
  const Entry* swap = context.manifest.Find("swap");
  if (swap == nullptr) return {};
  if (context.manifest.Find("repeat") == nullptr)
    swap->Refuse("'swap' acts between two repeats. Add 'repeat', or take it out.");
  const bool several = !swap->children.empty() && swap->children[0].kind == Entry::kList;
  std::vector<std::pair<size_t, size_t>> swaps;
  std::set<size_t> seen;
  for (const Entry& pair : several ? swap->children : std::vector{*swap}) {
    const std::vector<size_t> places = PlacesNamed(pair, context.variants->at(0).declared);
    if (places.size() != 2 || !seen.insert(places[0]).second || !seen.insert(places[1]).second)
      pair.Refuse(R"('swap' takes pairs of arrays, each named once, such as ["old", "new"].)");
    for (const Variant& variant : *context.variants) {
      const auto shape = [&](size_t place) {
        const Declared& one = variant.declared[place];
        if (!one.HasMemory() || !one.writable || one.array.count_at)
          pair.Refuse(Format(
              "'{}' is swapped, so it must be an output or scratch, with a size of its own that no "
              "parameter changes. Scratch with a 'fill' starts with data.",
              one.name));
        const ArraySpec& array = one.array;
        return std::tuple(array.type, array.count, array.storage, array.pixel, array.image_width,
                          array.image_height);
      };
      if (shape(places[0]) != shape(places[1]))
        pair.Refuse("two arrays that are swapped must have the same type and size.");
    }
    swaps.emplace_back(places[0], places[1]);
  }
  return swaps;
}

bool SharesCode(const Pipeline& one, const Pipeline& other, const Configuration& config,
                const char* start) {
  const auto code_of = [&](const Pipeline& pipeline) {
    std::vector<std::tuple<std::string, std::string_view, std::set<std::string>>> code;
    for (const DeclaredLaunch& launch : pipeline.launches) {
      const Kernel& kernel = launch.kernel;
      if (!config.Includes(kernel.variant)) continue;
      std::set<std::string> options;
      for (const std::string& word : OptionWords(kernel.program.options(config))) {
        if (word.starts_with(start)) options.insert(word);
      }
      AddOnce(code, {kernel.name, *kernel.program.source, options});
    }
    return code;
  };
  return code_of(one) == code_of(other);
}

}  // namespace malibench::manifest

#include "bench/run/settings.h"

#include <algorithm>

#include "base/format.h"
#include "bench/run/listing.h"

namespace malibench {
namespace {

Json ReadSuite(const std::string& file) {
  Json suite = ReadJsonFile(file);
  // The results file holds the suite, and must itself stay readable.
  constexpr uint64_t kMostBytes = kMaxJsonBytes / 4 * 3;
  if (JsonText(suite).size() > kMostBytes) {
    throw InputError(
        Format("{} holds more than the limit of {}. Split it.", file, FormatBytes(kMostBytes)));
  }
  try {
    ListCases({.suite = suite.is_null() ? Json::array() : suite});
  } catch (const InputError& error) {
    throw InputError(Format("{}: {}", file, error.what()));
  }
  return suite;
}

}  // namespace

Selection WithOptions(Selection selection, const SelectionOptions& options) {
  if (options.preset) selection.preset = options.preset == PresetChoice::kQuick ? "quick" : "full";
  selection.filter = options.filter.value_or(selection.filter);
  selection.ask = options.ask.value_or(selection.ask);
  if (options.ask == "") throw InputError("--ask is empty. Give it words, such as 'in place'.");
  selection.domain = options.domain.value_or(selection.domain);
  if (options.domain == "") throw InputError("--domain is empty. Write X,Y,WIDTH,HEIGHT.");
  if (options.suite_file && !options.spatter_entry.empty()) {
    throw InputError(
        "--suite cannot go with --pattern, --kernel, --count and the like. Put those in the file.");
  }
  if (options.suite_file) selection.suite = ReadSuite(*options.suite_file);
  if (!options.spatter_entry.empty()) selection.suite = Json::array({Json(options.spatter_entry)});
  ListCases(selection);
  return selection;
}

Settings WithOptions(Settings settings, const DriverOptions& driver,
                     const SelectionOptions& selection, const SamplingOptions& sampling) {
  settings.selection = WithOptions(settings.selection, selection);
  if (sampling.size) settings.size = sampling.size;
  if (settings.size && *settings.size < 4)
    throw InputError("--size must hold one element, of 4 bytes.");
  settings.rounds = sampling.rounds.value_or(settings.rounds);
  settings.seed = sampling.seed.value_or(settings.seed);
  settings.cool_down = sampling.cool_down.value_or(settings.cool_down);
  if (sampling.iterations) settings.iterations = sampling.iterations;
  if (sampling.min_time) settings.min_time = sampling.min_time;
  if (settings.min_time) settings.timeout = std::max(settings.timeout, 4 * *settings.min_time);
  settings.timeout = driver.timeout.value_or(settings.timeout);
  for (const auto& [name, on] : driver.quirks) settings.quirks[name] = on;
  return settings;
}

}  // namespace malibench

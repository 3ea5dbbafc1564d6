#include <cmath>

#include "base/format.h"
#include "base/text.h"
#include "bench/run/listing.h"
#include "cli/options.h"

namespace malibench {
namespace {

uint32_t WholeNumberOf(const char* flag, const std::string& text, double least, double most) {
  const double number = NumberOf(flag, text, least, most);
  if (number != std::floor(number))
    throw InputError(Format("{} takes a whole number, not {}.", flag, text));
  return static_cast<uint32_t>(number);
}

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

Selection WithSelection(Selection selection, const Options& options) {
  selection.preset = options.preset.value_or(selection.preset);
  selection.filter = options.filter.value_or(selection.filter);
  selection.domain = options.domain.value_or(selection.domain);
  if (options.domain == "") throw InputError("--domain is empty. Write X,Y,WIDTH,HEIGHT.");
  if (options.suite && !options.spatter_entry.empty()) {
    throw InputError(
        "--suite cannot go with --pattern, --kernel, --count and the like. Put those in the file.");
  }
  if (options.suite) selection.suite = ReadSuite(*options.suite);
  if (!options.spatter_entry.empty()) selection.suite = Json::array({Json(options.spatter_entry)});
  ListCases(selection);
  return selection;
}

// Google Benchmark's syntax: seconds, with or without an "s", or a number of iterations and an "x".
void SetMinTime(Settings& settings, const std::string& text) {
  const char* flag = "--benchmark_min_time";
  if (text.ends_with('x')) {
    settings.iterations = WholeNumberOf(flag, text.substr(0, text.size() - 1), 1, 1e6);
  } else {
    settings.min_time =
        NumberOf(flag, text.ends_with('s') ? text.substr(0, text.size() - 1) : text, 0, 3600);
  }
}

}  // namespace

double NumberOf(const char* flag, const std::string& text, double least, double most) {
  const auto number = ParseNumber(text);
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(
      Format("{} takes a number from {} to {}, not '{}'.", flag, least, most, Excerpt(text)));
}

Settings WithOptions(Settings settings, const Options& options) {
  settings.selection = WithSelection(settings.selection, options);
  if (options.size) settings.size = ParseSize(*options.size);
  if (settings.size && *settings.size < 4)
    throw InputError("--size must hold one element, of 4 bytes.");
  if (options.rounds) settings.rounds = WholeNumberOf("--rounds", *options.rounds, 1, 1000);
  if (options.seed) settings.seed = WholeNumberOf("--seed", *options.seed, 0, 1e9);
  if (options.min_time) SetMinTime(settings, *options.min_time);
  if (settings.min_time) settings.timeout = std::max(settings.timeout, 4 * *settings.min_time);
  if (options.timeout) settings.timeout = NumberOf("--timeout", *options.timeout, 0.001, 1e6);
  if (options.cool_down) settings.cool_down = NumberOf("--cool-down", *options.cool_down, 0, 3600);
  for (const std::string& quirk : options.quirks) {
    const std::vector<std::string> sides = Split(quirk, '=');
    if (sides.size() != 2 || (sides[1] != "on" && sides[1] != "off")) {
      throw InputError(Format("--quirk takes NAME=on or NAME=off, not '{}'.", Excerpt(quirk)));
    }
    settings.quirks[sides[0]] = sides[1] == "on";
  }
  return settings;
}

}  // namespace malibench

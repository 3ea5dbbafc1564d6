#include "cli/flags.h"

#include <cmath>

#include "base/format.h"
#include "base/text.h"

namespace malibench {

namespace {

std::pair<std::string, std::string> PairIn(const std::string& text, const std::string& flag,
                                           const std::string& kind, const char* example) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw InputError(
        Format("{} takes {}, such as {}, not '{}'.", flag, kind, example, Excerpt(text)));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

// A number of configurations, or a time with its unit.
void SetBudget(SamplingOptions& sampling, const std::string& text) {
  const auto seconds = SecondsIn(text);
  const auto number = seconds ? seconds : ParseNumber(text);
  if (!number || *number <= 0 || *number >= 1e6)
    throw InputError(
        Format("--budget takes a number of configurations or a time, such as 100, 90s, 5m or 2h, "
               "not '{}'.",
               Excerpt(text)));
  if (seconds) {
    sampling.budget_seconds = seconds;
  } else {
    sampling.budget_trials = WholeNumberOf("--budget", text, 1, kMaxTrials);
  }
}

}  // namespace

std::optional<double> SecondsIn(const std::string& text) {
  const size_t unit = text.empty() ? std::string::npos : std::string_view("smh").find(text.back());
  const auto number =
      unit == std::string::npos ? std::nullopt : ParseNumber(text.substr(0, text.size() - 1));
  return number ? std::optional(*number * std::pow(60, unit)) : std::nullopt;
}

void AddBudgetFlag(CLI::App& command, const char* help, SamplingOptions& sampling) {
  AddValue(command, "--budget", "100|5m", help,
           [&sampling](const std::string& text) { SetBudget(sampling, text); });
}

CLI::App& AddSubcommand(CLI::App& app, const char* name, const char* purpose, const char* example) {
  return *app.add_subcommand(name, purpose)
              ->footer(Format("Example:\n  malibench {} {}", name, example));
}

CLI::Option* AddValue(CLI::App& command, const std::string& flag, const std::string& kind,
                      const std::string& help, const FlagReader& read) {
  return command.add_option_function<std::string>(flag, read, help)->type_name(kind);
}

void AddRepeated(CLI::App& command, const std::string& flag, const std::string& kind,
                 const std::string& help, const FlagReader& read) {
  const auto read_each = [read](const std::vector<std::string>& values) {
    std::ranges::for_each(values, read);
  };
  command.add_option_function<std::vector<std::string>>(flag, read_each, help)
      ->type_name(kind)
      ->allow_extra_args(false);
}

void AddPairs(CLI::App& command, const std::string& flag, const std::string& kind,
              const std::string& help, const char* example,
              std::map<std::string, std::string>& pairs) {
  AddRepeated(command, flag, kind, help, [=, &pairs](const std::string& text) {
    const auto [name, value] = PairIn(text, flag, kind, example);
    pairs[name] = value;
  });
}

void AddText(CLI::App& command, const std::string& flag, const std::string& kind,
             const std::string& help, std::optional<std::string>& value) {
  AddValue(command, flag, kind, help, [&value](const std::string& text) { value = text; });
}

void AddChoiceByIndex(CLI::App& command, const std::string& flag,
                      const std::vector<std::string>& names, const std::string& help,
                      const std::function<void(size_t)>& choose) {
  AddValue(command, flag, Join(names, "|"), help, [=](const std::string& text) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) {
      throw InputError(Format("{}: takes {}, not '{}'.{}", flag, Join(names, " or "), Excerpt(text),
                              DidYouMean(text, names)));
    }
    choose(static_cast<size_t>(found - names.begin()));
  });
}

double NumberOf(const char* flag, const std::string& text, double least, double most) {
  const auto number = ParseNumber(text);
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(
      Format("{} takes a number from {} to {}, not '{}'.", flag, least, most, Excerpt(text)));
}

uint32_t WholeNumberOf(const char* flag, const std::string& text, double least, double most) {
  const double number = NumberOf(flag, text, least, most);
  if (number != std::floor(number))
    throw InputError(Format("{} takes a whole number, not {}.", flag, text));
  return static_cast<uint32_t>(number);
}

void AddManifestFlags(CLI::App& command, SelectionOptions& options) {
  command
      .add_option("--manifest", options.manifest_paths,
                  "Your own kernels, or folders of them; 'malibench init' starts one")
      ->type_name("PATH");
  AddRepeated(command, "--set", "NAME=VALUES", "Replace a size, or narrow a parameter: N=256,512",
              [&](const std::string& text) {
                const auto [name, values] = PairIn(text, "--set", "NAME=VALUE", "W=640");
                options.sets[name] =
                    options.sets.contains(name) ? options.sets[name] + "," + values : values;
              });
}

void AddSelectionFlags(CLI::App& command, SelectionOptions& options) {
  AddChoice<PresetChoice>(command, "--preset", {"quick", "full", "portrait"},
                          "Which set of cases; a run's default is quick", options.preset);
  AddText(command, "--filter", "REGEX", "Cases whose names match, from any preset", options.filter);
  AddRepeated(command, "--exclude", "REGEX", "Leave out the cases whose names match",
              [&](const std::string& text) {
                if (text.empty()) throw InputError("--exclude is empty. Write it like '^launch/'.");
                options.exclude = options.exclude ? *options.exclude + "|" + text : text;
              });
  AddText(command, "--ask", "WORDS", "The cases of the questions that match, such as 'in place'",
          options.ask);
  AddText(command, "--domain", "X,Y,W,H", "A 2-D copy over this part of the grid", options.domain);
  AddManifestFlags(command, options);
  AddText(command, "--suite", "FILE", "A Spatter suite", options.suite_file);
  for (const auto& [key, kind, help] :
       {std::tuple("pattern", "SPEC", "A Spatter pattern, such as UNIFORM:8:1:NR or 3,0,7"),
        {"kernel", "NAME", "Its kernel: gather, scatter, gs, multigather or multiscatter"},
        {"count", "N", "Its rows (1024)"},
        {"delta", "N", "Elements from one row to the next (8)"},
        {"wrap", "N", "Rows after which the dense side repeats (1)"},
        {"pattern-gather", "SPEC", "For gs and multigather"},
        {"pattern-scatter", "SPEC", "For gs and multiscatter"}}) {
    AddValue(
        command, Format("--{}", key), kind, help,
        [&options, name = key](const std::string& text) { options.spatter_entry[name] = text; });
  }
}

void AddEnvFlag(CLI::App& command, DriverOptions& driver) {
  AddPairs(command, "--env", "NAME=VALUE", "A variable for the driver, wherever it runs",
           "RUSTICL_ENABLE=panfrost", driver.environment);
}

void AddExpectFlag(CLI::App& command, std::optional<std::string>& file) {
  AddText(command, "--expect", "FILE", "Known failures, a case on each line; they fail nothing",
          file);
}

void AddMachineFlags(CLI::App& command, std::vector<std::string>& boards, DriverOptions& driver) {
  AddRepeated(command, "--on", "USER@HOST", "Do it on this board, over ssh; repeat for several",
              [&](const std::string& text) { boards.push_back(text); });
  AddEnvFlag(command, driver);
  AddRepeated(command, "--quirk", "NAME=on|off", "Force a quirk", [&](const std::string& text) {
    const std::vector<std::string> sides = Split(text, '=');
    if (sides.size() != 2 || (sides[1] != "on" && sides[1] != "off")) {
      throw InputError(Format("--quirk takes NAME=on or NAME=off, not '{}'.", Excerpt(text)));
    }
    driver.quirks[sides[0]] = sides[1] == "on";
  });
  AddValue(
      command, "--timeout", "SECONDS", "Give up on one case after this long",
      [&](const std::string& text) { driver.timeout = NumberOf("--timeout", text, 0.001, 1e6); });
}

void AddDeviceFlags(CLI::App& command, Targets& targets, DriverOptions& driver) {
  AddValue(command, "--device", "D", "An index, part of a name, gpu, cpu or all",
           [&](const std::string& text) { targets.device = Lower(text) == "all" ? "all" : text; });
  AddMachineFlags(command, targets.boards, driver);
}

void AddJsonFlag(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print JSON"); }

void AddResultsPaths(CLI::App& command, std::vector<std::string>& paths) {
  command.add_option("files", paths, "Results files, or folders of them")
      ->type_name("PATH")
      ->required();
}

}  // namespace malibench

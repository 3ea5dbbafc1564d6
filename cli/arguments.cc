#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/options.h"

namespace malibench {
namespace {

// Every value is taken as text, and read by code that can name the cure.
CLI::Option* AddValue(CLI::App* command, const std::string& names, const char* kind,
                      std::optional<std::string>& value, const std::string& help) {
  const auto store = [&value](const std::string& text) { value = text; };
  return command->add_option_function<std::string>(names, store, help)->type_name(kind);
}

void AddList(CLI::App* command, const std::string& names, const char* kind,
             std::vector<std::string>& values, const std::string& help) {
  command->add_option(names, values, help)->type_name(kind)->allow_extra_args(false);
}

void AddChoice(CLI::App* command, const std::string& names, const char* choices,
               std::optional<std::string>& value, const std::string& help) {
  AddValue(command, names, choices, value, help)->check([=](const std::string& text) {
    const std::vector<std::string> known = Split(choices, '|');
    if (std::ranges::find(known, text) != known.end()) return std::string();
    return Format("takes {}, not '{}'.{}", Join(known, " or "), Excerpt(text),
                  DidYouMean(text, known));
  });
}

void AddSelection(CLI::App* command, Options& options) {
  AddChoice(command, "--preset", "quick|full", options.preset,
            "Which cases; quick unless others are chosen");
  AddValue(command, "--filter", "REGEX", options.filter,
           "Cases whose names match, from any preset");
  AddValue(command, "--domain", "X,Y,W,H", options.domain, "A 2-D copy over this part of the grid");
  AddValue(command, "--suite", "FILE", options.suite, "A Spatter suite");
  for (const auto& [key, kind, help] :
       {std::tuple("pattern", "SPEC", "A Spatter pattern, such as UNIFORM:8:1:NR or 3,0,7"),
        {"kernel", "NAME", "Its kernel: gather, scatter, gs, multigather or multiscatter"},
        {"count", "N", "Its rows (1024)"},
        {"delta", "N", "Elements from one row to the next (8)"},
        {"wrap", "N", "Rows after which the dense side repeats (1)"},
        {"pattern-gather", "SPEC", "For gs and multigather"},
        {"pattern-scatter", "SPEC", "For gs and multiscatter"}}) {
    const auto store = [&options, name = key](const std::string& text) {
      options.spatter_entry[name] = text;
    };
    command->add_option_function<std::string>(Format("--{}", key), store, help)->type_name(kind);
  }
}

void AddMachine(CLI::App* command, Options& options) {
  AddList(command, "--on", "USER@HOST", options.hosts,
          "Do it on this board, over ssh; repeat for several");
  AddList(command, "--quirk", "NAME=on|off", options.quirks, "Force a quirk");
  AddValue(command, "--timeout", "SECONDS", options.timeout, "Give up on one case after this long");
}

void AddDevice(CLI::App* command, Options& options) {
  AddValue(command, "--device", "D", options.device, "An index, part of a name, gpu, cpu or all");
  AddMachine(command, options);
}

void AddMeasuring(CLI::App* command, Options& options) {
  AddSelection(command, options);
  AddDevice(command, options);
  AddValue(command, "--size", "SIZE", options.size, "Of one array, such as 32MiB");
  AddValue(command, "--out", "PATH", options.out,
           "The results file, or a folder (malibench-results/)");
  AddValue(command, "--resume", "FILE", options.resume, "Finish an incomplete run");
  AddValue(command, "--label", "NAME", options.label,
           "Names the device in comparisons and history");
  AddList(command, "--context", "KEY=VALUE", options.context,
          "Recorded in the file, such as commit=1a2b");
  AddValue(command, "--rounds", "N", options.rounds,
           "Each in a fresh process; use 10 for a gate (1)");
  AddValue(command, "--seed", "N", options.seed, "For the order of cases in rounds");
  AddValue(command, "--cool-down", "SECONDS", options.cool_down,
           "The longest rest for a hot board (20)");
  AddValue(command, "--benchmark_min_time", "2s|100x", options.min_time,
           "Sample each case for so long, or so often");
}

void Declare(CLI::App& app, Options& options) {
  const auto add = [&](const char* name, const char* purpose, const char* example) {
    return app.add_subcommand(name, purpose)
        ->footer(Format("Example:\n  malibench {} {}", name, example));
  };
  CLI::App* run = add("run", "Measure, check and save; the default command",
                      "--filter 'gather|scatter' --size 32MiB");
  AddMeasuring(run, options);
  CLI::App* devices = add("devices", "List the OpenCL devices and their quirks", "--on odroid@xu4");
  AddMachine(devices, options);
  CLI::App* list = add("list", "List the cases; needs no device", "--preset full");
  AddSelection(list, options);
  CLI::App* check =
      add("check", "Does this driver work? Probes printf, branches and the timer", "--device all");
  AddDevice(check, options);
  CLI::App* compile = add("compile", "Build every kernel, and launch none", "--device gpu --json");
  AddSelection(compile, options);
  AddDevice(compile, options);
  AddMeasuring(add("tune", "Try every shape of the selected cases", "--filter stencil/vectorised"),
               options);
  for (CLI::App* command : {run, devices, list, check, compile}) {
    command->add_flag("--json", options.json, "Print JSON");
  }

  CLI::App* compare =
      add("compare", "Compare two runs, or two devices", "old.json new.json --gate --threshold 3");
  compare->add_option("files", options.files, "OLD.json NEW.json")->type_name("FILE");
  AddValue(compare, "--threshold", "PERCENT", options.threshold,
           "The least slowdown that counts (5)");
  compare->add_flag("--gate", options.gate,
                    "Exit 2 if the devices differ or nothing can be decided");
  AddChoice(compare, "--format", "text|markdown|json", options.format, "(text)");
  AddValue(compare, "--label", "NAME", options.label, "Take both runs to be of this one device");
  CLI::App* report = add("report", "Make one HTML page of any number of runs",
                         "malibench-results --out report.html");
  AddValue(report, "--out", "FILE", options.out, "(report.html)");
  CLI::App* exported = add("export", "Convert results for other tools",
                           "malibench-results --format csv --out all.csv");
  AddChoice(exported, "--format", "csv|rounds", options.format,
            "A table, or Google Benchmark JSON by round (csv)");
  AddValue(exported, "--out", "FILE", options.out, "Instead of stdout");
  for (CLI::App* command : {report, exported}) {
    command->add_option("files", options.files, "Results files, or folders of them")
        ->type_name("PATH")
        ->required();
  }
}

// Rewrites Google Benchmark's spellings as ours.
std::vector<std::string> Translated(const std::vector<std::string>& arguments, bool& list_only) {
  const std::map<std::string, std::string> renamed = {
      {"--benchmark_filter", "--filter"},
      {"--benchmark_repetitions", "--rounds"},
      {"--benchmark_out", "--out"},
      {"--benchmark_min_time", "--benchmark_min_time"}};
  std::vector<std::string> ours;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    const size_t equals = argument.find('=');
    const std::string flag = argument.substr(0, equals);
    const auto value = [&] {
      return equals != std::string::npos ? argument.substr(equals + 1)
             : ++i < arguments.size()    ? arguments[i]
                                         : "";
    };
    if (!flag.starts_with("--benchmark_")) {
      // The parser would give an empty "--flag=" the next argument.
      ours.push_back(argument.starts_with("--") && equals == argument.size() - 1 ? flag : argument);
      if (ours.back() != argument) ours.emplace_back();
    } else if (renamed.contains(flag)) {
      ours.insert(ours.end(), {renamed.at(flag), value()});
    } else if (flag == "--benchmark_list_tests") {
      list_only = equals == std::string::npos ||
                  !Contains(" 0 f false n no off ", " " + Lower(value()) + " ");
    } else if (flag == "--benchmark_context") {
      for (const std::string& pair : Split(value(), ','))
        ours.insert(ours.end(), {"--context", pair});
    } else if (flag == "--benchmark_format" || flag == "--benchmark_out_format") {
      const std::string format = value();
      if (format != "json" && (format != "console" || flag != "--benchmark_format")) {
        throw InputError(Format("{}={} cannot be honoured. For CSV, use 'malibench export'.", flag,
                                Excerpt(format)));
      }
      if (format == "json" && flag == "--benchmark_format") ours.emplace_back("--json");
    } else {
      throw InputError(Format(
          "{} cannot be honoured. Of Google Benchmark's flags, these work: --benchmark_filter, "
          "_list_tests, _repetitions, _min_time, _out, _format and _context.",
          Excerpt(flag)));
    }
  }
  return ours;
}

void RefuseLeftovers(const CLI::App& command) {
  const std::vector<std::string> leftovers = command.remaining();
  if (leftovers.empty()) return;
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) flags.push_back(option->get_name());
  const std::string word = leftovers[0].substr(0, leftovers[0].find('='));
  throw InputError(Format("'{0}' does not take '{1}'.{2} See 'malibench {0} --help'.",
                          command.get_name(), Excerpt(word),
                          word.starts_with('-') ? DidYouMean(word, flags) : ""));
}

void PutCommandFirst(std::vector<std::string>& arguments, CLI::App& app) {
  const std::string first = arguments.empty() ? "" : arguments[0];
  if (first == "--help" || first == "-h" || first == "--version") return;
  if (first == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
    return;
  }
  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  if (arguments.empty() || first.starts_with('-')) {
    arguments.insert(arguments.begin(), "run");
  } else if (std::ranges::find(commands, first) == commands.end()) {
    throw InputError(Format("there is no command '{}'.{} The commands are {}.", Excerpt(first),
                            DidYouMean(first, commands), Join(commands, ", ")));
  }
}

}  // namespace

std::optional<Options> ParseArguments(std::vector<std::string> arguments,
                                      const std::string& commit) {
  Options options{.own_commit = commit};
  CLI::App app("Checked OpenCL benchmarks for Mali boards and desktop GPUs.", "malibench");
  app.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(32);
  Declare(app, options);
  app.set_version_flag("--version", Format("malibench {} ({})", kVersion, commit));
  app.footer("Example:\n  malibench run --on odroid@xu4\n\nEach command has its own --help.");
  bool list_only = false;
  arguments = Translated(arguments, list_only);
  PutCommandFirst(arguments, app);
  std::ranges::reverse(arguments);  // As the library takes them.
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    PrintExactly(text.str());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  const CLI::App& command = *app.get_subcommands().at(0);
  RefuseLeftovers(command);
  RefuseLeftovers(app);
  if (options.device && Lower(*options.device) == "all") options.device = "all";
  options.command = list_only ? "list" : command.get_name();
  return options;
}

}  // namespace malibench

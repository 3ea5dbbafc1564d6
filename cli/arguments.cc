#include "cli/arguments.h"

#include <map>
#include <sstream>

#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/commands.h"

namespace malibench {
namespace {

bool RunsProgram(const std::string& command) {
  return command == "profile" || command == "capture" || command == "apply";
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

// All that follows "--" is the program's, whatever flags it has.
std::vector<std::string> TakeProgram(std::vector<std::string>& arguments) {
  const auto mark = std::ranges::find(arguments, "--");
  if (mark == arguments.end() || !RunsProgram(arguments[0])) return {};
  std::vector<std::string> program(mark + 1, arguments.end());
  arguments.erase(mark, arguments.end());
  return program;
}

void RefuseLeftovers(const CLI::App& command) {
  const std::vector<std::string> leftovers = command.remaining();
  if (leftovers.empty()) return;
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) flags.push_back(option->get_name());
  const std::string word = leftovers[0].substr(0, leftovers[0].find('='));
  std::vector<std::string> takers;
  if (const CLI::App* parent = command.get_parent(); parent != nullptr && word.starts_with("--")) {
    for (const CLI::App* other : parent->get_subcommands({})) {
      if (other->get_option_no_throw(word) != nullptr) takers.push_back(other->get_name());
    }
  }
  throw InputError(Format("'{0}' does not take '{1}'.{2} See 'malibench {0} --help'.",
                          command.get_name(), Excerpt(word),
                          !takers.empty() ? Format(" It is an option of: {}.", Join(takers, ", "))
                          : word.starts_with('-')           ? DidYouMean(word, flags)
                          : RunsProgram(command.get_name()) ? " Put -- before the program."
                                                            : ""));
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
  } else if (!Has(commands, first)) {
    throw InputError(Format("there is no command '{}'.{} The commands are {}.", Excerpt(first),
                            DidYouMean(first, commands), Join(commands, ", ")));
  }
}

}  // namespace

ExitCode Execute(std::vector<std::string> arguments, const std::string& commit) {
  CLI::App app("Checked OpenCL benchmarks for Mali boards and desktop GPUs.", "malibench");
  app.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(32);
  const std::vector<std::string> program = TakeProgram(arguments);
  const std::vector<Command> commands = {AddRun(app, commit),
                                         AddDevices(app),
                                         AddList(app),
                                         AddCheck(app),
                                         AddCompile(app),
                                         AddTune(app, commit),
                                         AddSoak(app, commit),
                                         AddInit(app),
                                         AddShow(app),
                                         AddCompare(app),
                                         AddReport(app),
                                         AddExport(app),
                                         AddSetup(app),
                                         AddProfile(app, program),
                                         AddCapture(app, program),
                                         AddApply(app, program)};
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
    return ExitCode::kOk;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  } catch (const InputError&) {
    // Values are read first, but a bad one must not keep the user from the help.
    if (app.get_subcommands().empty() || app.get_subcommands()[0]->count("--help") == 0) throw;
    PrintExactly(app.help());
    return ExitCode::kOk;
  }
  const Command& command =
      *std::ranges::find(commands, app.get_subcommands().at(0), &Command::flags);
  RefuseLeftovers(*command.flags);
  RefuseLeftovers(app);
  return list_only ? PrintList(command.listing()) : command.execute();
}

}  // namespace malibench

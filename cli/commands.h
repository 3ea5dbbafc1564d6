// The commands. Each declares its flags and its options in the file of its name, where
// run.cc has tune and soak too, check.cc has compile, and program.cc has profile, capture and
// apply.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "cli/flags.h"

namespace malibench {

struct ListOptions {
  SelectionOptions selection;
  bool json = false;
  bool questions = false;
};

// Its functions are called once `flags` has been parsed.
struct Command {
  const CLI::App* flags;
  std::function<ExitCode()> execute;
  // What is listed in its place under --benchmark_list_tests.
  std::function<ListOptions()> listing = [] { return ListOptions(); };
};

Command AddRun(CLI::App& app, const std::string& commit);
Command AddTune(CLI::App& app, const std::string& commit);
Command AddSoak(CLI::App& app, const std::string& commit);
Command AddDevices(CLI::App& app);
Command AddList(CLI::App& app);
Command AddCheck(CLI::App& app);
Command AddCompile(CLI::App& app);
Command AddInit(CLI::App& app);
Command AddSetup(CLI::App& app);
// `program` holds what followed "--".
Command AddProfile(CLI::App& app, const std::vector<std::string>& program);
Command AddCapture(CLI::App& app, const std::vector<std::string>& program);
Command AddApply(CLI::App& app, const std::vector<std::string>& program);
Command AddShow(CLI::App& app);
Command AddCompare(CLI::App& app);
Command AddReport(CLI::App& app);
Command AddExport(CLI::App& app);

ExitCode PrintList(const ListOptions& options);

// The output of run, tune and show. `board` is where the run has just been made, or empty. The
// quick suite gives only its answers, unless `every_case` is wanted or no `file` holds the rest.
void PrintSummary(Run run, const std::string& board, const std::filesystem::path& file,
                  bool every_case);
void NoteIfIncomplete(const Run& run, const std::filesystem::path& file, const std::string& board);

}  // namespace malibench

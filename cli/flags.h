// Declaring flags with typed values, and the groups of flags that several commands share. CLI11
// splits the command line and calls a reader for each value; a reader's error names the cure.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "bench/run/settings.h"
#include "bench/session/devices.h"

namespace malibench {

using FlagReader = std::function<void(const std::string&)>;

CLI::App& AddSubcommand(CLI::App& app, const char* name, const char* purpose, const char* example);

// `kind` stands for the value in the help. The first may be given once, the second many times.
CLI::Option* AddValue(CLI::App& command, const std::string& flag, const std::string& kind,
                      const std::string& help, const FlagReader& read);
void AddRepeated(CLI::App& command, const std::string& flag, const std::string& kind,
                 const std::string& help, const FlagReader& read);
// Each is NAME=VALUE, as `example` shows.
void AddPairs(CLI::App& command, const std::string& flag, const std::string& kind,
              const std::string& help, const char* example,
              std::map<std::string, std::string>& pairs);

void AddText(CLI::App& command, const std::string& flag, const std::string& kind,
             const std::string& help, std::optional<std::string>& value);

// `names` are in the order of the enumerators of Choice.
void AddChoiceByIndex(CLI::App& command, const std::string& flag,
                      const std::vector<std::string>& names, const std::string& help,
                      const std::function<void(size_t)>& choose);
template <typename Choice, typename Field>
void AddChoice(CLI::App& command, const std::string& flag, const std::vector<std::string>& names,
               const std::string& help, Field& value) {
  AddChoiceByIndex(command, flag, names, help,
                   [&value](size_t index) { value = static_cast<Choice>(index); });
}

// Both throw InputError unless the number lies from `least` to `most`.
double NumberOf(const char* flag, const std::string& text, double least, double most);
uint32_t WholeNumberOf(const char* flag, const std::string& text, double least, double most);

// From a number with the unit s, m or h.
std::optional<double> SecondsIn(const std::string& text);

void AddBudgetFlag(CLI::App& command, const char* help, SamplingOptions& sampling);
void AddManifestFlags(CLI::App& command, SelectionOptions& options);
void AddSelectionFlags(CLI::App& command, SelectionOptions& options);
void AddEnvFlag(CLI::App& command, DriverOptions& driver);
void AddExpectFlag(CLI::App& command, std::optional<std::string>& file);
void AddMachineFlags(CLI::App& command, std::vector<std::string>& boards, DriverOptions& driver);
void AddDeviceFlags(CLI::App& command, Targets& targets, DriverOptions& driver);
void AddJsonFlag(CLI::App& command, bool& json);
void AddResultsPaths(CLI::App& command, std::vector<std::string>& paths);

}  // namespace malibench

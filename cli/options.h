// What the command line said. An absent value was not given.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/results.h"

namespace malibench {

struct Options {
  std::string command;
  std::string own_commit;

  std::optional<std::string> preset;
  std::optional<std::string> filter;
  std::optional<std::string> suite;
  std::optional<std::string> domain;
  std::map<std::string, std::string> spatter_entry;  // --pattern, --kernel, --count...

  std::optional<std::string> device;
  std::vector<std::string> hosts;
  std::vector<std::string> quirks;
  std::optional<std::string> size;
  std::optional<std::string> rounds;
  std::optional<std::string> seed;
  std::optional<std::string> timeout;
  std::optional<std::string> cool_down;
  std::optional<std::string> min_time;
  std::optional<std::string> out;
  std::optional<std::string> resume;
  std::optional<std::string> label;
  std::vector<std::string> context;

  std::vector<std::string> files;
  std::optional<std::string> format;
  std::optional<std::string> threshold;
  bool gate = false;
  bool json = false;
};

// Nothing, if it has printed help or the version. Throws InputError.
std::optional<Options> ParseArguments(std::vector<std::string> arguments,
                                      const std::string& commit);

// `settings`, with all that the options give. Throws InputError.
Settings WithOptions(Settings settings, const Options& options);

// The number that a flag gives. Throws InputError unless it lies from `least` to `most`.
double NumberOf(const char* flag, const std::string& text, double least, double most);

}  // namespace malibench

// The user's own files and lines within a joined source.
#pragma once

#include <string>

namespace malibench::manifest {

// That line of one of the user's files, or nothing.
std::string LineOf(const std::string& joined, const std::string& file, size_t line);

// Oclgrind's compiler takes no notice of #line, and calls the whole text input.cl. This gives its
// log the user's own names and lines.
std::string WithUsersLines(const std::string& log, const std::string& joined);

}  // namespace malibench::manifest

// A user's source files as one text, so that a driver needs no files, here or on a board.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "manifest/file_set.h"

namespace malibench::manifest {

// Each #include that can be found is replaced by its file, and #line keeps the user's own names and
// lines in the compiler's log. Any other is an error if the compiler reaches it. `options` may
// define macros. Throws InputError.
std::string JoinedSource(FileSet& files, const std::vector<InputFile>& sources,
                         const std::vector<std::string>& include_folders,
                         const std::string& options = "");

// The files that a joined source still includes.
std::vector<std::string> MissingIncludes(const std::string& joined);

// The macros that it defines whatever the options are, so that a -D of that name is in vain.
std::set<std::string> UnconditionalMacros(const std::string& joined);

// The same length and lines, with every comment blanked.
std::string WithoutComments(const std::string& source);

}  // namespace malibench::manifest

// The names of a source's local memory, for a fault of which only the line is known.
#pragma once

#include <string>
#include <vector>

namespace malibench::manifest {

// Of the arrays, variables and pointers that it declares as local, without help from a macro.
std::vector<std::string> LocalNames(const std::string& source);

// Which of `names` an access at that column is to, or nothing. A load's column is that of its
// name, a store's that of its operator, and a call's that of its function.
std::string NameAccessedAt(const std::string& line, size_t column,
                           const std::vector<std::string>& names);

}  // namespace malibench::manifest

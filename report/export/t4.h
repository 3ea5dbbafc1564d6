// The Auto-Tuning Association's results format, T4, which other tuners' tools read.
#pragma once

#include <string>
#include <vector>

namespace malibench {

// Every trial of one case on one device. Throws InputError if the files hold more, or none.
std::string ExportT4(const std::vector<std::string>& paths);

}  // namespace malibench

// What a saved run needs before it can go on.
#pragma once

#include <set>
#include <string>

#include "model/results/run.h"

namespace malibench {

// A file can be edited. Throws InputError for a setting that no flag would have taken.
void CheckSavedSettings(const Settings& settings, const std::string& file);

// Leaves a warning in a run that another build of malibench goes on with.
void RecordBuild(Run& run, const std::string& version, const std::string& commit);

// Makes the failed cases due again, leaves a warning of each, and returns their names. A wrong
// result stands: a kernel that is right only sometimes is wrong.
std::set<std::string> ReopenFailures(Run& run);

}  // namespace malibench

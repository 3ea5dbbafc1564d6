// The keys that say how a kernel is built and launched, at the top of a manifest or in [reference].
#pragma once

#include <vector>

#include "manifest/arguments.h"

namespace malibench::manifest {

// Without its arguments. A key that `table` lacks is taken from `manifest`. Throws InputError, also
// for a range that has no value at the `standard` configuration.
Kernel ReadLaunch(const Entry& table, const Entry& manifest, const Names& names, FileSet& files,
                  const std::vector<Declared>& declared, const Configuration& standard);

}  // namespace malibench::manifest

// The [recorded] table, which says that a manifest's outputs are those of a program's own launch.
#pragma once

#include "manifest/pipeline.h"

namespace malibench::manifest {

// Of a launch's options, and the hashes of its source and then its headers.
std::string Fingerprint(const std::string& options, const std::vector<std::string>& hashes);

// Nothing, if there is no such table. Throws InputError.
std::optional<Verification::Recorded> ReadRecorded(const Pipeline& pipeline,
                                                   LaunchContext& context);

}  // namespace malibench::manifest

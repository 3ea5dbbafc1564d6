// Where in a kernel's space a Mali's registers run out, by Mesa's static figures.
#pragma once

#include <string>
#include <vector>

#include "model/device/diagnosis.h"

namespace malibench {

// Sentences. `gpu` is as in "on a T628".
std::vector<std::string> RegisterAdvice(const std::vector<BuildResult>& builds,
                                        const std::string& gpu);

}  // namespace malibench

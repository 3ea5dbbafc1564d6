// `malibench setup`: fetching Oclgrind and Mesa's Mali compiler, with the scripts that ./bazelw
// uses.
#pragma once

#include "base/error.h"

namespace malibench {

// With `only_tell`, it says what it would fetch, and fetches nothing.
ExitCode SetUpDeskTools(bool only_tell);

}  // namespace malibench

// --env on this machine. A board's variables are set by its shell, as the agent starts.
#pragma once

#include "model/case/settings.h"

namespace malibench {

// Throws InputError for a name that a shell would not take.
void CheckVariables(const Variables& variables);

// Sets them in this process, and so in each that it forks. The dynamic loader reads its own only as
// a program starts, so for one of those the command starts afresh, and this does not return.
void AdoptVariables(const Variables& variables);

}  // namespace malibench

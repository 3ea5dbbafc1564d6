// Mesa's compiler for a Mali, under emulation on the desk.
#pragma once

#include "bench/session/tool_session.h"
#include "platform/vendors/mali_target.h"

namespace malibench {

// Throws ToolFailed if a part of it is missing.
Tool MaliCompilerFor(const MaliTarget& target);

}  // namespace malibench

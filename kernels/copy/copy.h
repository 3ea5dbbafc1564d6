#pragma once

#include "model/case/case_id.h"

namespace malibench::copy {

// The case that other families are set against.
inline CaseId Best() { return {"copy", "best"}; }

}  // namespace malibench::copy

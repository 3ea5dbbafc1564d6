#pragma once

#include "model/case/case_id.h"

namespace malibench::compute {

// Multiply-adds of this type, at the best vector width.
inline CaseId Mad(const std::string& type) { return {"compute", "mad", {{"type", type}}}; }

}  // namespace malibench::compute

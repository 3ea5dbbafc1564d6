// What Oclgrind, a Mali's limits and Mesa's compiler say of a kernel.
#pragma once

#include "model/device/diagnosis.h"
#include "report/text/document.h"

namespace malibench {

Section DescribeOclgrind(const OclgrindReport& report);

inline constexpr const char* kMesaCaveat =
    "These figures are Mesa's, and static: a loop's body counts once. Arm's compiler may do better "
    "or worse, and none of them tells a time.";

// All that --for adds.
Document DescribeTarget(const Diagnosis& diagnosis, const std::vector<BuildResult>& builds);

Document DescribeMaliBuilds(const std::vector<BuildResult>& builds, const std::string& gpu,
                            uint64_t builds_left);

}  // namespace malibench

// The table of many devices, for a terminal or for Markdown.
#pragma once

#include <string>
#include <vector>

#include "report/analysis/lineup.h"
#include "report/render/document.h"

namespace malibench {

// Takes results files, and folders of them. Throws InputError.
Lineup LineUpFiles(const std::vector<std::string>& paths);

Document DescribeLineup(const Lineup& lineup);

}  // namespace malibench

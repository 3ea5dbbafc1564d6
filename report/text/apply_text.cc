#include "base/format.h"
#include "base/units.h"
#include "report/text/program_text.h"

namespace malibench {

Document DescribeApplied(const AppliedGroups& applied) {
  Section section{"Tuned groups"};
  for (const std::string& kernel : applied.in_dispute)
    section.lines.push_back(
        Format("{} is left alone. Its winner was slower, wrong or not tried in a launch of the "
               "same range with other arguments.",
               kernel));
  if (applied.launches_tuned == 0) {
    section.lines.emplace_back(
        "Nothing was changed, since the tuning has no launch that apply may change. Either the "
        "program sets each one's group size, or its manifest was edited or says why it is left "
        "alone.");
  } else if (applied.rows.empty() && applied.in_dispute.empty()) {
    section.lines.emplace_back(
        "Nothing was changed, since no group was shown to be faster than the driver's choice.");
  }
  if (applied.rows.empty()) return {section};
  section.table = {{"kernel", "range", "group", ">tuned gain", ">changed", ""}};
  uint64_t changed = 0;
  for (const AppliedGroups::Row& row : applied.rows) {
    changed += row.changed;
    section.table.push_back(
        {Excerpt(row.kernel), Format("{}", fmt::join(row.range, "x")),
         Format("{}", fmt::join(row.group, "x")), FormatRatio(row.gain),
         std::to_string(row.changed),
         row.refused > 0     ? Format("the driver refused {}, which ran as asked", row.refused)
         : row.elsewhere > 0 ? Format("{} ran on another device or driver", row.elsewhere)
         : row.changed == 0  ? "no launch had this source, options and range"
                             : ""});
  }
  section.lines.push_back(Format("The program made {}, and malibench changed the group of {}.",
                                 Counted(applied.launches, "launch", "launches"), changed));
  if (applied.without_source > 0)
    section.lines.push_back(
        Format("{} came from binaries or linked programs, whose source cannot be known. Turn off "
               "the program's cache of binaries, if it has one.",
               applied.without_source));
  return {section};
}

std::string VariablesText(const AppliedGroups& applied) {
  if (std::ranges::none_of(applied.rows, &AppliedGroups::Row::changed)) return "";
  std::string text = Format(
      "These variables do the same{} without malibench. Keep the two files that they name.\n"
      "The caches of binaries must stay off, so OpenCV and pyopencl build at every start.\n"
      "That may cost a short run more than it gains, which 'malibench profile --from' shows.\n",
      applied.board.empty() ? "" : " on " + applied.board);
  for (const auto& [name, value] : applied.variables)
    text += Format("  {}={}\n", name, ShellQuote(value));
  return text;
}

}  // namespace malibench

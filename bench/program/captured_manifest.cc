#include "bench/program/captured_manifest.h"

#include "base/bytes.h"
#include "base/compiler_text.h"
#include "manifest/draft/toml_text.h"
#include "manifest/recorded.h"
#include "manifest/source/kernel_text.h"

namespace malibench {
namespace {

// The parts of a manifest that give a launch's group.
struct GroupLines {
  std::string top;
  std::string parameters;
  std::string local;
};

std::string SidesText(const Extent& sides, uint32_t dimensions) {
  return Format("[{}]", fmt::join(sides.begin(), sides.begin() + std::min(dimensions, 3U), ", "));
}

// Every size that divides the range, since OpenCL 1.2 allows no other.
GroupLines GroupSpaceOf(const CapturedLaunch& launch, const std::string& texts) {
  constexpr uint64_t kLargestGroup = 8192;
  const intercept::RangeRecord& range = *launch.row.range;
  const uint64_t limit = std::min(launch.snapshot.group_limit, kLargestGroup);
  std::vector<std::string> names;
  std::vector<std::string> rules;
  std::string parameters =
      "\n" + manifest::Line("[parameters]", "With zeros the driver chooses, as in the program.");
  for (uint32_t i = 0; i < range.dimensions; ++i) {
    std::string& name = names.emplace_back(std::array{"GROUP_X", "GROUP_Y", "GROUP_Z"}.at(i));
    while (Contains(texts, name)) name += "_";
    std::vector<uint64_t> sides = {0};
    for (uint64_t side = 1; side <= std::min(limit, launch.snapshot.side_limits.at(i)); ++side) {
      if (range.global.at(i) % side == 0) sides.push_back(side);
    }
    parameters += manifest::Line(Format("{} = [{}]", name, fmt::join(sides, ", ")));
    if (i > 0) rules.push_back(Format("({} == 0) == ({} == 0)", names[0], name));
  }
  if (range.dimensions > 1) rules.push_back(Format("{} <= {}", Join(names, " * "), limit));
  return {manifest::Line("host_parameters = " + manifest::QuotedList(names)) +
              (rules.empty() ? "" : manifest::Line("require = " + manifest::QuotedList(rules))),
          parameters, manifest::Line("local = " + manifest::QuotedList(names))};
}

GroupLines GroupLinesOf(const CapturedLaunch& launch, const std::string& texts) {
  const intercept::RangeRecord& range = *launch.row.range;
  if (launch.IsTunable()) return GroupSpaceOf(launch, texts);
  if (range.DriverChoosesGroup()) return {};
  return {.local = manifest::Line("local = " + SidesText(range.local, range.dimensions))};
}

size_t GroupWordsIn(const manifest::Tokens& tokens) {
  return static_cast<size_t>(std::ranges::count_if(tokens, [](const std::string& token) {
    constexpr std::array kParts = {"get_local_",  "get_group_id", "get_num_groups",
                                   "_local_size", "barrier",      "work_group_",
                                   "sub_group",   "__local",      "arm_get_core_id"};
    return token == "local" ||
           std::ranges::any_of(kParts, [&](const char* part) { return Contains(token, part); });
  }));
}

// It errs towards yes: all of the text counts, but for other kernels that nothing calls.
bool MayKnowItsGroup(const std::string& kernel, const std::string& texts,
                     const std::string& options) {
  const manifest::Tokens tokens = manifest::TokensOf(texts + "\n" + options);
  size_t of_others = 0;
  for (const manifest::KernelText& other : manifest::KernelsInText(texts)) {
    if (other.name != kernel && std::ranges::count(tokens, other.name) == 1)
      of_others += GroupWordsIn(other.body);
  }
  return GroupWordsIn(tokens) > of_others;
}

// `apply` cannot tell apart launches that differ only in their arguments or their data.
std::string ProgramLine(const CapturedLaunch& launch, const Outputs& outputs,
                        const std::string& texts) {
  if (!launch.IsTunable()) return "";
  if (outputs.in_any_order || ((launch.has_variants || launch.snapshot.MayBeWarmUp()) &&
                               MayKnowItsGroup(launch.row.kernel, texts, launch.snapshot.options)))
    return "# 'apply' leaves it alone: its output may depend on its group, in ways that this "
           "launch does not show.\n";
  return manifest::Line("program = " + manifest::Quoted(launch.snapshot.program),
                        "By this, 'apply' knows its launches.");
}

}  // namespace

std::string ManifestOf(const CapturedLaunch& launch, const Outputs& outputs,
                       CaptureFolder& folder) {
  using manifest::Line;
  using manifest::Quoted;
  using manifest::QuotedList;
  const intercept::Snapshot& snapshot = launch.snapshot;
  const intercept::RangeRecord& range = *launch.row.range;
  const CapturedSource source = folder.AddSource(snapshot);
  const std::string texts = Join(source.texts, "\n");
  std::string options = snapshot.options;
  TakeIncludeFolders(options);
  options = Replaced(options, "{", "{{");
  const CapturedArguments arguments = CaptureArguments(snapshot, texts, outputs, folder);
  const GroupLines group = GroupLinesOf(launch, texts + options);
  const std::vector<std::string> headers(source.paths.begin() + 1, source.paths.end());
  return "# From 'malibench capture'. The files that it names hold the program's own data.\n" +
         Line("name = " + Quoted(launch.name)) + group.top + "\n" + Line("[recorded]") +
         Line(Format("launch = {}", snapshot.launch), "Its place among the program's launches.") +
         Line(Format("launches = {}", launch.tally.calls), "That this one stands for.") +
         Line(Format("seconds = {:.3g}", static_cast<double>(launch.tally.nanoseconds) / 1e9),
              "Of all those, as observed.") +
         Line("device = " + Quoted(launch.device.name + ", " + launch.device.opencl_version)) +
         (headers.empty() ? "" : Line("headers = " + QuotedList(headers))) +
         ProgramLine(launch, outputs, texts) +
         Line("fingerprint = " +
                  Quoted(manifest::Fingerprint(options, Mapped(source.texts, HashOf))),
              "It shows whether the source or the options were edited.") +
         group.parameters + "\n" + Line("[[launch]]") +
         Line("source = " + Quoted(source.paths[0])) +
         Line("kernel = " + Quoted(launch.row.kernel)) +
         (options.empty() ? "" : Line("options = " + Quoted(options))) +
         Line("global = " + SidesText(range.global, range.dimensions)) +
         (range.offset == Extent{}
              ? ""
              : Line("offset = " + SidesText(range.offset, range.dimensions))) +
         group.local + Line("arguments = " + QuotedList(arguments.names)) + arguments.tables;
}

}  // namespace malibench

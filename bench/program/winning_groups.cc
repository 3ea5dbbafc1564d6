#include "bench/program/winning_groups.h"

#include "base/format.h"
#include "base/lists.h"
#include "model/results/results_file.h"

namespace malibench {
namespace {

intercept::GroupSize GroupOf(const Run& run, const Measurement& measured) {
  const Launch& launch = measured.launch.value();
  const auto dimensions = static_cast<uint32_t>(std::min<size_t>(3, launch.global_size.size()));
  intercept::RangeRecord range{dimensions};
  for (uint32_t i = 0; i < dimensions; ++i) {
    range.global.at(i) = launch.global_size[i];
    range.offset.at(i) = i < launch.global_offset.size() ? launch.global_offset[i] : 0;
    range.local.at(i) = i < launch.local_size.size() ? launch.local_size[i] : 0;
  }
  return {measured.recorded_program.value(),
          launch.FunctionName(),
          {run.device.name, run.driver.version, run.driver.opencl_version,
           run.device.reported_compute_units},
          range};
}

std::optional<double> DecidedGain(const SearchRecord& search) {
  if (!search.finished || !search.gain) return std::nullopt;
  const Estimate cost = EstimateOf({*search.gain}, search.finalists);
  return cost.Judge() == Verdict::kFaster ? std::optional(1 / cost.ratio) : std::nullopt;
}

bool IsNoSlowerIn(const Outcome& outcome, const Configuration& config) {
  const auto own = outcome.measured()->TimeAt(config);
  return own && own <= outcome.measured()->TimeAt(outcome.search->trials.at(0).config);
}

}  // namespace

WinningGroups WinningGroupsIn(const std::string& file) {
  const auto refuse = [&] {
    throw InputError(
        Format("{} is not the tuning of a capture. Make one with 'malibench capture --out "
               "app/ -- PROGRAM' and 'malibench tune --manifest app/ --out tuned.json'.",
               file));
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored) || file.ends_with(".toml")) refuse();
  const Run run = ReadResults(file);
  // The library cannot tell apart launches that differ only in their arguments.
  std::map<std::string, std::vector<const Outcome*>> alike;
  for (const Outcome& outcome : run.outcomes) {
    const Measurement* measured = outcome.measured();
    if (measured == nullptr || !outcome.search || !measured->launch || !measured->recorded_program)
      continue;
    intercept::GroupSize size = GroupOf(run, *measured);
    size.range.local = {};
    alike[JsonText(size)].push_back(&outcome);
  }
  if (!run.settings.tune || std::ranges::none_of(run.outcomes, [](const Outcome& one) {
        return one.measured() != nullptr && one.measured()->check == CheckKind::kRecorded;
      }))
    refuse();
  WinningGroups winners{.launches_tuned = alike.size()};
  for (const auto& [key, outcomes] : alike) {
    const auto gaining = Filtered(outcomes, [&](const Outcome* one) {
      return DecidedGain(*one->search) && one->measured()->config &&
             !GroupOf(run, *one->measured()).range.DriverChoosesGroup();
    });
    const auto agreed = std::ranges::find_if(gaining, [&](const Outcome* one) {
      return std::ranges::all_of(outcomes, [&](const Outcome* other) {
        return IsNoSlowerIn(*other, *one->measured()->config);
      });
    });
    if (agreed != gaining.end()) {
      winners.table.sizes.push_back(GroupOf(run, *(*agreed)->measured()));
      winners.gains.push_back(*DecidedGain(*(*agreed)->search));
    } else if (!gaining.empty()) {
      AddOnce(winners.in_dispute, gaining[0]->measured()->launch->FunctionName());
    }
  }
  return winners;
}

}  // namespace malibench

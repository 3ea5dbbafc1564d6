#include "bench/measure/workbench.h"

#include "base/format.h"
#include "base/text.h"
#include "bench/measure/benchmark_context.h"
#include "bench/measure/driver_probes.h"
#include "kernels/catalogue.h"
#include "platform/opencl/discovery.h"
#include "platform/sensors/cpus_and_memory.h"
#include "platform/vendors/quirks.h"

namespace malibench {
namespace {

std::unique_ptr<Device> OpenDevice(const DeviceAddress& address, const std::string& name,
                                   const Settings& settings) {
  try {
    auto device = std::make_unique<Device>(address, settings.quirks);
    if (device->profile().info.name != name)
      throw std::runtime_error("another device has taken its place");
    return device;
  } catch (const std::runtime_error& error) {
    Discovery failure{.devices = {FoundDevice{}}, .problems = {name}};
    AddAdvice(failure);
    throw NoDeviceError(
        Format("cannot open {}: {}. {}", name, error.what(), Join(failure.advice, " ")));
  }
}

}  // namespace

Workbench::Workbench(const DeviceAddress& address, const std::string& name,
                     const Settings& settings, const CheckFindings& findings,
                     FocusListener listener)
    : selection_(settings.selection),
      tune_(settings.tune),
      device_(OpenDevice(address, name, settings)),
      measurer_(*device_, settings, std::move(listener)),
      cases_(SelectWithLimits(selection_)) {
  for (Case& known : cases_) {
    if (known.check.empty()) continue;
    known.plan = [make = known.plan, findings](const Params& params) {
      Plan plan = make(params);
      plan.findings = findings;
      return plan;
    };
  }
}

void Workbench::RequireSameData() const {
  for (const Case& known : cases_) {
    if (known.require_same_data) known.require_same_data();
  }
}

Survey Workbench::TakeSurvey() {
  measurer_.sizing().CheckChosenSize(cases_, AvailableHostMemoryBytes());
  for (const Case& known : cases_) {
    try {
      measurer_.sizing().ParamsFor(known);
    } catch (const Unsupported&) {
      continue;  // That is the case's outcome, not the user's mistake.
    }
  }
  BoardState board = ReadBoardState(device_->profile().behaviour);
  if (const auto meter = FindPowerMeter(device_->profile())) board.power_rail = meter->rail;
  return {BenchmarkContext(board).get<Json::object_t>(), board};
}

const Case& Workbench::Named(const std::string& name) const {
  return cases_.at(std::ranges::find(cases_, name, &Case::name) - cases_.begin());
}

Cases Workbench::CasesOf(const std::vector<Entrant>& entrants) const {
  Cases cases;
  for (const Entrant& entrant : entrants) cases.push_back(Named(entrant.name));
  return cases;
}

LikelyPrograms Workbench::Programs() { return {*device_, measurer_.sizing(), cases_, tune_}; }

std::vector<Outcome> Workbench::Measure(const Sitting& sitting) {
  return measurer_.Measure(CasesOf(sitting.entrants), sitting);
}

void Workbench::Vet() {
  for (const Case& known : cases_) {
    if (!known.check.empty()) VetUserCase(*device_, measurer_.sizing(), known);
  }
}

std::vector<Outcome> Workbench::Hold(const Contest& contest, const std::string& binary) {
  const Case& known = Named(contest.name);
  if (!binary.empty()) {
    const Program program = KernelsIn(known.plan({}).steps)[0].program;
    device_->Offer(*program.source, program.options(contest.configs.at(0)), binary);
  }
  return measurer_.tryouts().Hold(known, contest);
}

std::string Workbench::Binary(const std::string& name, const Configuration& config) {
  const Program program = KernelsIn(Named(name).plan({}).steps)[0].program;
  try {
    return device_->Binary(*program.source, program.options(config));
  } catch (const std::runtime_error&) {
    return "";  // Its trial will meet the same error, and record it.
  }
}

ProbeResult Workbench::Examine(bool optimised) {
  // The limits of its roofline follow it.
  const auto own =
      std::ranges::find_if(cases_, [](const Case& known) { return !known.check.empty(); });
  return examiner_.Examine(*device_, cases_.at(own - cases_.begin()), optimised);
}

ProbeResult Workbench::Probe(const std::string& name) { return RunProbe(*device_, name); }

const std::vector<BuildJob>& Workbench::Jobs() {
  if (jobs_.empty()) jobs_ = BuildJobs(selection_);
  return jobs_;
}

std::vector<BuildResult> Workbench::PlannedBuilds() {
  std::vector<BuildResult> builds;
  for (const BuildJob& job : Jobs())
    builds.push_back(NotBuilt(job, BuildResult::Status::kFailed, "not tried"));
  return builds;
}

BuildResult Workbench::Build(uint32_t index) { return RunBuild(*device_, Jobs().at(index)); }

}  // namespace malibench

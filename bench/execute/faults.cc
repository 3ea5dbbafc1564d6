#include "bench/execute/faults.h"

#include <new>

#include "base/error.h"
#include "base/format.h"
#include "bench/execute/executor.h"
#include "bench/timing/rig.h"

namespace malibench {

NotMeasured CurrentFault() {
  try {
    throw;
  } catch (const SecondInputsFailed&) {
    throw;
  } catch (const WrongWithSigns& wrong) {
    return {.status = NotMeasured::kWrongResult, .reason = wrong.what(), .only_with_signs = true};
  } catch (const WrongResult& wrong) {
    return {.status = NotMeasured::kWrongResult, .reason = wrong.what(), .error = wrong.error};
  } catch (const ShapeLost& loss) {
    return loss.fault;
  } catch (const OutOfResources& lack) {
    return {.status = NotMeasured::kUnsupported, .reason = lack.what(), .driver_error = true};
  } catch (const Unsupported& lack) {
    return {NotMeasured::kUnsupported, lack.what()};
  } catch (const ClError& error) {
    const auto cause = CaughtIs<BuildError>()     ? NotMeasured::kBuild
                       : CaughtIs<GroupRefused>() ? NotMeasured::kRefused
                                                  : NotMeasured::kOther;
    return {NotMeasured::kFailed, error.what(), cause, /*driver_error=*/!error.blames_source()};
  } catch (const std::bad_alloc& error) {
    return {.reason = error.what(), .driver_error = true};
  } catch (const std::exception& error) {
    return {.reason = error.what()};
  }
}

std::string Diagnose(Device& device, const Case& bench_case,
                     const DeviceWorkload::Suspect& suspect) {
  const Plan plan = bench_case.plan(suspect.params);
  if (KernelsIn(plan.steps).empty()) return "";
  const std::string where = Format(", at shape {}. ", suspect.shape.Text());
  try {
    Executor(device, plan, suspect.options + " -cl-opt-disable").Check(suspect.shape);
    return where + "With -cl-opt-disable it is right, so suspect the driver's optimiser";
  } catch (const WrongResult&) {
    return where + "With -cl-opt-disable it is wrong too";
  } catch (const std::exception&) {
    return where + "With -cl-opt-disable it does not run";
  }
}

}  // namespace malibench

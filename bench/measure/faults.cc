#include "bench/measure/faults.h"

#include <new>

#include "base/error.h"
#include "base/text.h"
#include "bench/measure/executor.h"
#include "bench/measure/rig.h"

namespace malibench {

bool IsDriverError(const std::exception& error) {
  if (const auto* loss = dynamic_cast<const ShapeLost*>(&error)) return loss->driver_error;
  if (const auto* failure = dynamic_cast<const ClError*>(&error)) {
    // A compiler that objects to the source says where. One that has run out of something may not.
    if (failure->code() == CL_BUILD_PROGRAM_FAILURE)
      return !Contains(Lower(error.what()), "error:");
    return failure->code() != CL_INVALID_BUILD_OPTIONS;
  }
  return dynamic_cast<const OutOfResources*>(&error) != nullptr ||
         dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

NotMeasured CurrentFault() {
  try {
    throw;
  } catch (const SecondInputsFailed&) {
    throw;
  } catch (const WrongWithSigns& wrong) {
    return {.status = NotMeasured::kWrongResult, .reason = wrong.what(), .only_with_signs = true};
  } catch (const WrongResult& wrong) {
    return {NotMeasured::kWrongResult, wrong.what()};
  } catch (const ShapeLost& loss) {
    return {loss.unsupported ? NotMeasured::kUnsupported : NotMeasured::kFailed, loss.what(),
            IsDriverError(loss)};
  } catch (const Unsupported& lack) {
    return {NotMeasured::kUnsupported, lack.what(), IsDriverError(lack)};
  } catch (const std::exception& error) {
    return {NotMeasured::kFailed, error.what(), IsDriverError(error)};
  }
}

}  // namespace malibench

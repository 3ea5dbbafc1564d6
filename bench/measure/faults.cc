#include "bench/measure/faults.h"

#include "base/error.h"
#include "bench/measure/comparing.h"
#include "bench/measure/rig.h"

namespace malibench {

NotMeasured CurrentFault() {
  try {
    throw;
  } catch (const WrongResult& wrong) {
    return {NotMeasured::kWrongResult, wrong.what()};
  } catch (const ShapeLost& loss) {
    return {loss.unsupported ? NotMeasured::kUnsupported : NotMeasured::kFailed, loss.what()};
  } catch (const Unsupported& lack) {
    return {NotMeasured::kUnsupported, lack.what()};
  } catch (const std::exception& error) {
    return {NotMeasured::kFailed, error.what()};
  }
}

}  // namespace malibench

// Carries out one plan on one device, at any shape.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/measure/arrays.h"
#include "kernels/plan/plan.h"
#include "platform/opencl/batch.h"

namespace malibench {

// The stored values are right, and the printed text is not.
struct WrongText : WrongResult {
  using WrongResult::WrongResult;
};

struct PassTimes {
  double host = 0;  // Nanoseconds from the first enqueue until all is done.
  std::vector<Stamps> stamps;
};

class Executor {
 public:
  // `options` are added to every kernel's.
  Executor(Device& device, Plan plan, std::string options = "");

  const Plan& plan() const { return plan_; }
  const std::string& options() const { return options_; }
  const Configuration& shape() const { return shape_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  // `wanted`, with its group within the limits of the device and of each kernel.
  Configuration Allowed(Configuration wanted);
  // Makes ready at the nearest shape that the driver accepts, and runs one pass, which is never a
  // fair one to time.
  void Use(const Configuration& wanted);

  // With `to_check`, what they write is first reset, untimed.
  PassTimes Prepare(bool to_check);
  PassTimes Pass(bool to_check);

  // After a pass to check: verifies all that it wrote and printed, then runs and verifies the
  // proof. Throws WrongResult.
  void Verify();

  // All of the above, once.
  void Check(const Configuration& wanted);

 private:
  const BuiltKernel& Built(const Kernel& kernel, const Configuration& shape);
  void Launch(Batch& batch, const Kernel& kernel, const Range& range);
  void Enqueue(Batch& batch, const Step& step);
  PassTimes Run(const std::vector<Step>& steps);
  void PlanSlices(const Kernel& kernel);
  void RunAtAcceptedGroup(const std::vector<Step>& steps);

  Device& device_;
  Plan plan_;
  std::string options_;
  DeviceArrays arrays_;
  Configuration shape_;
  struct Binding {
    const BuiltKernel* built = nullptr;
    uint64_t slices = 1;
  };
  std::map<const Kernel*, Binding> bindings_;
  std::string printed_;
  std::vector<std::string> warnings_;
};

}  // namespace malibench

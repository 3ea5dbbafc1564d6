// Verification::kThreeLaunches. The launches that check a configuration differ in
// their inputs, in the poison of the outputs and in what the guards hold.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "bench/verify/arrays.h"
#include "bench/verify/guards.h"

namespace malibench {

// The manifest does not hold for the second set of inputs, which is no configuration's fault. The
// launch may have damaged any memory, so this ends the worker, and the next tries less.
class SecondInputsFailed : public std::exception {
 public:
  explicit SecondInputsFailed(std::string why) : why_(std::move(why)) {}
  const char* what() const noexcept override { return why_.c_str(); }

 private:
  std::string why_;
};

// It is right for the timed inputs, and wrong for those that add signs.
struct WrongWithSigns : WrongResult {
  using WrongResult::WrongResult;
};

class ThreeLaunchCheck {
 public:
  // Launches all the kernels of a plan or of its reference, and returns the seconds that they took.
  using Launch = std::function<double()>;

  ThreeLaunchCheck(const Plan& plan, CheckState check_state, DeviceArrays& arrays,
                   Launch reference);

  // Before anything else. Throws std::runtime_error if the check could not be relied on.
  void LearnExpected();

  // The two checked launches that come before a configuration is timed. Throws WrongResult.
  void CheckBeforeTiming(const Launch& launch, bool is_default);

  // The third, which is like the timed ones, lies between these two.
  void Poison();
  void Verify();

  static constexpr uint8_t kLastPoison = kSecondPoisonByte;

 private:
  struct Conditions {
    bool second_inputs;
    uint8_t poison;
    Guard guard;
  };

  ArraySpec& SpecOf(const Array& array, bool second_inputs) const;
  bool AddsSigns() const;
  void Arrange(const Conditions& conditions);
  void RequireUntouched(bool second_inputs) const;
  void Compare(const Conditions& conditions) const;
  void RunReference(const Conditions& conditions);
  void Learn(const Conditions& first, const Conditions& again, bool always_twice);
  void RefuseIdleCheck();
  void LearnSecondExpected();
  void CheckSecondInputs(const Launch& launch, double usual_seconds, bool is_default);
  std::string SecondInputsWords(const char* failing) const;

  const Verification& verification_;
  CheckState check_state_;
  DeviceArrays& arrays_;
  std::vector<Array> all_;
  std::vector<Array> outputs_;
  Launch reference_;
  double reference_seconds_ = 0;
  bool holds_second_inputs_ = false;
  bool knows_second_expected_ = false;
};

}  // namespace malibench

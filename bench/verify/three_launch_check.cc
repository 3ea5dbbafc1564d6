#include "bench/verify/three_launch_check.h"

#include <algorithm>

#include "base/format.h"
#include "bench/verify/learning.h"
#include "bench/verify/tolerances.h"

namespace malibench {
namespace {

// Other inputs may send a loop on for ever, which must not cost a whole time-out.
double SecondInputsLimit(double usual_seconds) { return 3 + 4 * usual_seconds; }

Poison OneOfTwo(uint8_t byte) {
  return {byte, byte == kPoisonByte ? kSecondPoisonByte : kPoisonByte};
}

}  // namespace

ThreeLaunchCheck::ThreeLaunchCheck(const Plan& plan, CheckState check_state, DeviceArrays& arrays,
                                   Launch reference)
    : verification_(plan.verification),
      check_state_(std::move(check_state)),
      arrays_(arrays),
      all_(plan.Arrays()),
      outputs_(ArraysWrittenBy(plan.steps)),
      reference_(std::move(reference)) {
  std::erase_if(outputs_, [](const Array& array) { return array->scratch; });
}

ArraySpec& ThreeLaunchCheck::SpecOf(const Array& array, bool second_inputs) const {
  if (!second_inputs || !array->second) return *array;
  return check_state_.second_inputs_failures == 0 ? *array->second : *array->second_unsigned;
}

bool ThreeLaunchCheck::AddsSigns() const {
  return !verification_.unsigned_inputs.empty() && check_state_.second_inputs_failures == 0;
}

void ThreeLaunchCheck::Arrange(const Conditions& conditions) {
  const bool other_inputs =
      std::exchange(holds_second_inputs_, conditions.second_inputs) != conditions.second_inputs;
  for (uint32_t place = 0; place < all_.size(); ++place) {
    const ArraySpec& array = SpecOf(all_[place], conditions.second_inputs);
    Memory& memory = arrays_[all_[place]];
    if (!array.initial) {
      memory.Fill(conditions.poison);
    } else if (array.expected || (other_inputs && all_[place]->second)) {
      memory.Write(InBlocks(array, array.initial));
    }
    memory.FillGuards(GuardPattern(conditions.guard, array.type, place));
  }
}

void ThreeLaunchCheck::RequireUntouched(bool second_inputs) const {
  for (const Array& array : all_) {
    const ArraySpec& spec = SpecOf(array, second_inputs);
    const std::string why = spec.expected || spec.scratch ? WhyStrayed(spec, arrays_[array])
                                                          : WhyChanged(spec, arrays_[array]);
    if (!why.empty()) throw WrongResult(why);
  }
}

void ThreeLaunchCheck::Compare(const Conditions& conditions) const {
  // A changed input would also make the outputs wrong, and is the better lead.
  RequireUntouched(conditions.second_inputs);
  for (const Array& array : outputs_) {
    const std::string why = WhyWrong(SpecOf(array, conditions.second_inputs), arrays_[array],
                                     OneOfTwo(conditions.poison));
    if (!why.empty()) throw WrongResult(why);
  }
}

std::string ThreeLaunchCheck::SecondInputsWords(const char* failing) const {
  if (!AddsSigns())
    return Format("only one set of inputs was checked, since {} on a second: ", failing);
  return Format("the manifest holds only for inputs {}, since {} on others: ",
                verification_.unsigned_inputs, failing);
}

void ThreeLaunchCheck::RunReference(const Conditions& conditions) {
  Arrange(conditions);
  if (conditions.second_inputs) {
    StepMark::RunWithin(SecondInputsLimit(reference_seconds_), reference_);
  } else {
    reference_seconds_ = reference_();
  }
  RequireUntouched(conditions.second_inputs);
}

// A launch after each poison shows what the reference leaves alone.
void ThreeLaunchCheck::Learn(const Conditions& first, const Conditions& again, bool always_twice) {
  std::vector<Array> from_reference;
  for (const Array& array : outputs_) {
    ArraySpec& output = SpecOf(array, first.second_inputs);
    if (output.learnt) {
      from_reference.push_back(array);
    } else {
      PrecomputeExpected(output);
    }
  }
  const auto fit = [&](const Array& array) {
    ArraySpec& output = SpecOf(array, first.second_inputs);
    const Magnitudes magnitudes = MagnitudesOf(output);
    if (first.second_inputs) {
      FitSecondTolerances(output, magnitudes, *array);
    } else {
      FitTolerances(output, magnitudes);
    }
    return magnitudes;
  };
  bool twice = always_twice && !from_reference.empty();
  if (!from_reference.empty()) RunReference(first);
  for (const Array& array : from_reference)
    twice = KeepOutput(SpecOf(array, first.second_inputs), arrays_[array], first.poison) || twice;
  if (twice) {
    RunReference(again);
    for (const Array& array : from_reference) {
      fit(array);
      ConfirmOutput(SpecOf(array, first.second_inputs), arrays_[array], first.poison, again.poison);
    }
  }
  for (const Array& array : outputs_) {
    // A user may expect a NaN on purpose, but not of inputs that the manifest never chose.
    const bool is_chosen = !first.second_inputs && std::ranges::count(from_reference, array) == 0;
    if (!fit(array).all_finite && !is_chosen) RequireFinite(SpecOf(array, first.second_inputs));
  }
}

void ThreeLaunchCheck::RefuseIdleCheck() {
  for (const uint8_t poison : {kPoisonByte, kSecondPoisonByte}) {
    Arrange({false, poison, Guard::kNan});
    for (const Array& array : outputs_) {
      if (!WhyWrong(*array, arrays_[array], OneOfTwo(poison)).empty()) return;
    }
  }
  throw std::runtime_error(
      "a kernel that does nothing would pass, since no output has to change by more than its "
      "tolerance. Check the ranges, the scalars and the tolerance");
}

// The first poison is next to zero as a real, so it does not swell the magnitudes of an output that
// is partly left alone.
void ThreeLaunchCheck::LearnExpected() {
  Learn({false, kPoisonByte, Guard::kNan}, {false, kSecondPoisonByte, Guard::kHigh},
        !check_state_.reference_is_steady);
  RefuseIdleCheck();
  for (const Array& array : outputs_) RefuseWeakCheck(*array);
}

void ThreeLaunchCheck::LearnSecondExpected() {
  const std::string words =
      SecondInputsWords(verification_.reference.empty() ? "'expect' fails" : "the reference fails");
  const StepMark mark(words, /*excused=*/true);
  try {
    Learn({true, kPoisonByte, Guard::kNan}, {true, kSecondPoisonByte, Guard::kHigh}, false);
  } catch (const std::runtime_error& error) {
    throw SecondInputsFailed(words + error.what());
  }
  knows_second_expected_ = true;
}

void ThreeLaunchCheck::CheckSecondInputs(const Launch& launch, double usual_seconds,
                                         bool is_default) {
  if (!knows_second_expected_) LearnSecondExpected();
  // Inputs within the manifest's own ranges excuse nothing.
  const bool excused = is_default && AddsSigns();
  const std::string words = excused       ? SecondInputsWords("the default configuration fails")
                            : AddsSigns() ? "on inputs of both signs, "
                                          : "on a second set of inputs, ";
  // As a real this poison is huge, so an element that only these inputs leave unwritten shows.
  const Conditions conditions{true, kSecondPoisonByte, Guard::kLow};
  const StepMark mark(words, excused);
  try {
    Arrange(conditions);
    StepMark::RunWithin(SecondInputsLimit(usual_seconds), launch);
    Compare(conditions);
  } catch (const std::runtime_error& error) {
    if (excused) throw SecondInputsFailed(words + error.what());
    if (dynamic_cast<const WrongResult*>(&error) == nullptr) throw;
    if (!AddsSigns()) throw WrongResult(words + error.what());
    throw WrongWithSigns(Format("{}{}. If only inputs {} are meant, give them that 'range'", words,
                                error.what(), verification_.unsigned_inputs));
  }
}

void ThreeLaunchCheck::CheckBeforeTiming(const Launch& launch, bool is_default) {
  const auto check = [&](const Conditions& conditions) {
    Arrange(conditions);
    const double seconds = launch();
    Compare(conditions);
    return seconds;
  };
  const double seconds = check({false, kPoisonByte, Guard::kNan});
  if (outputs_[0]->second && check_state_.second_inputs_failures < 2) {
    CheckSecondInputs(launch, seconds, is_default);
    Poison();  // The timed launches take the first set.
  } else {
    check({false, kSecondPoisonByte, Guard::kLow});
  }
}

void ThreeLaunchCheck::Poison() { Arrange({false, kLastPoison, Guard::kHigh}); }
void ThreeLaunchCheck::Verify() { Compare({false, kLastPoison, Guard::kHigh}); }

}  // namespace malibench

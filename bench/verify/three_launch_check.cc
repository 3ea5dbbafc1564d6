#include "bench/verify/three_launch_check.h"

#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "bench/verify/learning.h"
#include "bench/verify/loose_match.h"
#include "bench/verify/tolerances.h"

namespace malibench {
namespace {

// Other inputs may send a loop on for ever, which must not cost a whole time-out.
double SecondInputsLimit(double usual_seconds) { return 3 + 4 * usual_seconds; }

// What its tolerances are fitted to.
ArraySpec& Compared(ArraySpec& output) { return output.summary ? *output.summary : output; }

}  // namespace

ThreeLaunchCheck::ThreeLaunchCheck(const Plan& plan, CheckState check_state, DeviceArrays& arrays,
                                   Pass reference)
    : verification_(plan.verification),
      check_state_(std::move(check_state)),
      arrays_(arrays),
      outputs_(Filtered(plan.Arrays(), &ArraySpec::IsOutput)),
      reference_(std::move(reference)) {}

ArraySpec& ThreeLaunchCheck::SpecOf(const Array& array, bool second_inputs) const {
  if (!second_inputs || !array->second) return *array;
  return check_state_.second_inputs_failures == 0 ? *array->second : *array->second_unsigned;
}

bool ThreeLaunchCheck::AddsSigns() const {
  return !verification_.unsigned_inputs.empty() && check_state_.second_inputs_failures == 0;
}

void ThreeLaunchCheck::Arrange(const Conditions& conditions, bool rewrite_inputs) {
  last_ = conditions;
  uint32_t place = 0;
  for (const Array& array : arrays_.layout().arrays) {
    const ArraySpec& spec = SpecOf(array, conditions.second_inputs);
    Memory& memory = arrays_[array];
    const bool other_inputs = conditions.second_inputs ? holding_second_inputs_.insert(array).second
                                                       : holding_second_inputs_.erase(array) > 0;
    if (!spec.initial) {
      memory.Fill(Repeated(spec.type, PoisonBits(spec.type, conditions.poison)));
    } else if (spec.IsOutput() || spec.scratch || rewrite_inputs ||
               (other_inputs && array->second)) {
      memory.Write(InBlocks(spec, spec.initial));
    }
    memory.FillGuards(GuardPattern(conditions.guard, spec.type, place++));
  }
}

void ThreeLaunchCheck::Rearrange() { Arrange(last_, /*rewrite_inputs=*/true); }

std::string ThreeLaunchCheck::Damage() const {
  for (const Array& array : arrays_.layout().arrays) {
    const ArraySpec& spec = SpecOf(array, last_.second_inputs);
    Memory& memory = arrays_.layout().After(array);
    std::string why =
        spec.IsOutput() || spec.scratch ? WhyStrayed(spec, memory) : WhyChanged(spec, memory);
    if (!why.empty()) return why;
  }
  return "";
}

Poisoning ThreeLaunchCheck::LastPoisoning() const {
  const bool is_first = last_.poison == Poison::kFirst;
  const bool has_scratch = std::ranges::any_of(arrays_.layout().arrays, &ArraySpec::scratch);
  return {last_.poison, is_first ? kLastPoison : Poison::kFirst, !is_first || has_scratch};
}

std::string ThreeLaunchCheck::WhyWrongOutput(const Array& array) const {
  if (!array->IsOutput()) return "";
  const ArraySpec& output = SpecOf(array, last_.second_inputs);
  Memory& memory = arrays_.layout().After(array);
  return output.summary ? CompareLoosely(output, memory, last_.poison).why_wrong
                        : WhyWrong(output, memory, LastPoisoning());
}

std::vector<Array> ThreeLaunchCheck::WrongOutputs() const {
  return Filtered(arrays_.layout().arrays, [&](const Array& array) {
    if (!array->IsOutput() || array->summary) return !WhyWrongOutput(array).empty();
    return IsWrong(SpecOf(array, last_.second_inputs), arrays_.layout().After(array),
                   LastPoisoning());
  });
}

OutputComparison ThreeLaunchCheck::Errors() const {
  OutputComparison all;
  for (const Array& array : Filtered(arrays_.layout().arrays, &ArraySpec::IsOutput)) {
    const OutputComparison one = (array->summary ? CompareLoosely : ErrorsOf)(
        *array, arrays_.layout().After(array), last_.poison);
    all.errors.Add(one.errors);
    if (all.why_wrong.empty()) all.why_wrong = one.why_wrong;
  }
  return all;
}

void ThreeLaunchCheck::RequireRight(const Pass& pass) const {
  // A changed input would also make the outputs wrong, and is the better lead.
  std::string why = Damage();
  const bool has_error = why.empty() && !last_.second_inputs;
  for (const Array& array : arrays_.layout().arrays) {
    if (why.empty()) why = WhyWrongOutput(array);
  }
  if (why.empty()) return;
  const auto error = has_error ? Errors().errors.Result() : std::nullopt;
  throw WrongResult(pass.blame ? pass.blame(why) : why, error);
}

std::string ThreeLaunchCheck::SecondInputsWords(const char* failing) const {
  if (!AddsSigns())
    return Format("only one set of inputs was checked, since {} on a second: ", failing);
  return Format("the manifest holds only for inputs {}, since {} on others: ",
                verification_.unsigned_inputs, failing);
}

void ThreeLaunchCheck::RunReference(const Conditions& conditions) {
  arrays_.Adopt(reference_.layout);
  Arrange(conditions);
  if (conditions.second_inputs) {
    StepMark::RunWithin(SecondInputsLimit(reference_seconds_), reference_.launch);
  } else {
    reference_seconds_ = reference_.launch();
  }
  if (const std::string why = Damage(); !why.empty()) throw WrongResult(why);
}

// The second set is compared once for each configuration and the first three times. So only a small
// second set is kept, and the host holds one copy of large outputs.
void ThreeLaunchCheck::KeepExpected(const Conditions& conditions) {
  constexpr uint64_t kMostOfSecondSet = 64 * kMiB;
  uint64_t room = conditions.second_inputs ? kMostOfSecondSet : UINT64_MAX;
  for (const Array& array : outputs_) {
    ArraySpec& output = SpecOf(array, conditions.second_inputs);
    if (output.match != Match::kInOrder || output.learnt || output.bytes() > room) continue;
    room -= output.bytes();
    PrecomputeExpected(output);
  }
  for (const Array& array : outputs_) {
    ArraySpec& output = SpecOf(array, conditions.second_inputs);
    if (output.match != Match::kInOrder) Summarise(output, conditions.poison);
  }
}

// Returns whether all that it expects is finite.
bool ThreeLaunchCheck::FitCheck(const Array& array, bool second_inputs) {
  ArraySpec& output = SpecOf(array, second_inputs);
  if (output.wider && output.wider->learnt) output.left_alone = output.wider->left_alone;
  const Magnitudes magnitudes = MagnitudesOf(Compared(output));
  if (second_inputs) {
    FitSecondTolerances(Compared(output), magnitudes, Compared(*array));
  } else {
    FitTolerances(Compared(output), magnitudes);
  }
  return magnitudes.all_finite;
}

// A launch after each poison shows what the reference leaves alone.
void ThreeLaunchCheck::Learn(const Conditions& first, const Conditions& again, bool always_twice) {
  const auto spec = [&](const Array& array) -> ArraySpec& {
    return SpecOf(array, first.second_inputs);
  };
  const std::vector<Array> from_reference = Filtered(outputs_, &ArraySpec::learnt);
  bool twice = always_twice && !from_reference.empty();
  if (!from_reference.empty()) RunReference(first);
  for (const Array& array : from_reference)
    twice = KeepOutput(spec(array), arrays_.layout().After(array), first.poison) || twice;
  KeepExpected(first);
  if (twice) RunReference(again);
  for (const Array& array : twice ? from_reference : std::vector<Array>()) {
    FitCheck(array, first.second_inputs);
    if (!spec(array).summary) {
      ConfirmOutput(spec(array), arrays_.layout().After(array), first.poison, again.poison);
    } else if (const std::string why = WhyWrongOutput(array); !why.empty()) {
      throw std::runtime_error(
          Format("it gives two results. In the second, {}. If it writes only some elements, give "
                 "the output a 'length'; if it adds to them, a 'fill'; if it rounds, a 'tolerance'",
                 why));
    }
  }
  for (const Array& array : outputs_) {
    // A user may expect a NaN on purpose, but not of inputs that the manifest never chose.
    const bool is_chosen = !first.second_inputs && !array->learnt;
    ArraySpec& output = spec(array);
    if (FitCheck(array, first.second_inputs) || is_chosen) continue;
    // What only overflows a narrow type is that variant's fault.
    if (!output.wider || !Has(outputs_, array->wider)) RequireFinite(Compared(output));
  }
}

void ThreeLaunchCheck::RefuseIdleCheck() {
  arrays_.Adopt(arrays_.LayoutFor(verification_.space.seeds.at(0)));
  for (const Poison poison : {Poison::kFirst, kLastPoison}) {
    Arrange({false, poison, Guard::kNan});
    if (!WrongOutputs().empty()) return;
  }
  throw std::runtime_error(
      "a kernel that does nothing would pass, since no output has to change by more than its "
      "tolerance. Check the ranges, the scalars and the tolerance");
}

// The first poison is next to zero as a real, so it does not swell the magnitudes of an output that
// is partly left alone.
void ThreeLaunchCheck::LearnExpected() {
  Learn({false, Poison::kFirst, Guard::kNan}, {false, Poison::kHigh, Guard::kHigh},
        !check_state_.reference_is_steady);
  RefuseIdleCheck();
  for (const Array& array : outputs_) RefuseWeakCheck(Compared(*array));
}

void ThreeLaunchCheck::LearnSecondExpected() {
  const std::string words =
      SecondInputsWords(verification_.reference.empty() ? "'expect' fails" : "the reference fails");
  const StepMark mark(words, /*excused=*/true);
  try {
    Learn({true, Poison::kFirst, Guard::kNan}, {true, Poison::kHigh, Guard::kHigh}, false);
  } catch (const std::runtime_error& error) {
    throw SecondInputsFailed(words + error.what());
  }
  // The reference's arrays may be another variant's, whose timed launches are still to come.
  if (reference_.layout) PoisonForTiming();
  knows_second_expected_ = true;
}

// Returns the seconds that it took.
double ThreeLaunchCheck::Check(const Pass& pass, const Conditions& conditions) {
  Arrange(conditions);
  const double seconds = pass.launch();
  RequireRight(pass);
  return seconds;
}

// After a failure of the second launch, which had this poison too.
void ThreeLaunchCheck::CheckLowPoison(const Pass& pass) {
  try {
    Check(pass, {false, Poison::kLow, Guard::kNan});
  } catch (const WrongResult& wrong) {
    throw WrongResult(
        Format("{}. It was right after another poison, so it has a race, or reads an output or "
               "scratch that it has not set. If it is meant to read one, give that a 'fill'",
               wrong.what()));
  }
}

void ThreeLaunchCheck::CheckSecondInputs(const Pass& pass, double usual_seconds, bool is_default) {
  if (!knows_second_expected_) LearnSecondExpected();
  // Inputs within the manifest's own ranges excuse nothing.
  const bool excused = is_default && AddsSigns();
  const std::string words = excused       ? SecondInputsWords("the default configuration fails")
                            : AddsSigns() ? "on inputs of both signs, "
                                          : "on a second set of inputs, ";
  const Conditions conditions{true, Poison::kLow, Guard::kLow};
  const StepMark mark(words, excused);
  try {
    arrays_.Adopt(pass.layout);
    Arrange(conditions);
    StepMark::RunWithin(SecondInputsLimit(usual_seconds), pass.launch);
    RequireRight(excused ? Pass() : pass);
  } catch (const std::runtime_error& error) {
    if (excused) throw SecondInputsFailed(words + error.what());
    if (!CaughtIs<WrongResult>()) throw;
    CheckLowPoison(pass);
    if (!AddsSigns()) throw WrongResult(words + error.what());
    throw WrongWithSigns(Format("{}{}. If only inputs {} are meant, give them that 'range'", words,
                                error.what(), verification_.unsigned_inputs));
  }
}

std::optional<OutputError> ThreeLaunchCheck::CheckBeforeTiming(const Pass& pass, bool is_default) {
  arrays_.Adopt(pass.layout);
  const double seconds = Check(pass, {false, Poison::kFirst, Guard::kNan});
  const OutputComparison measured = Errors();
  if (!measured.why_wrong.empty()) throw WrongResult(measured.why_wrong, measured.errors.Result());
  if (outputs_[0]->second && check_state_.second_inputs_failures < 2) {
    CheckSecondInputs(pass, seconds, is_default);
    PoisonForTiming();  // The timed launches take the first set.
  } else {
    Check(pass, {false, Poison::kLow, Guard::kLow});
  }
  return measured.errors.Result();
}

void ThreeLaunchCheck::PoisonForTiming() { Arrange({false, kLastPoison, Guard::kHigh}); }

void ThreeLaunchCheck::Verify(const Pass& pass) { RequireRight(pass); }

}  // namespace malibench

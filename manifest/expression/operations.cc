#include "manifest/expression/operations.h"

#include <array>
#include <cmath>
#include <functional>

#include "base/error.h"
#include "base/format.h"

namespace malibench::manifest {
namespace {

bool EitherIsReal(Number a, Number b) { return a.is_real || b.is_real; }

int64_t WholeOperand(Number number) {
  if (number.is_real) throw InputError(Format("{} is not an integer", number.Text()));
  return number.whole;
}

Number Unless(bool overflowed, const int64_t& result) {
  if (overflowed) throw InputError("the result does not fit in 64 bits");
  return Number::Whole(result);
}

Number Add(Number a, Number b) {
  if (EitherIsReal(a, b)) return Number::Real(a.AsReal() + b.AsReal());
  int64_t sum = 0;
  return Unless(__builtin_add_overflow(a.whole, b.whole, &sum), sum);
}

Number Subtract(Number a, Number b) {
  if (EitherIsReal(a, b)) return Number::Real(a.AsReal() - b.AsReal());
  int64_t difference = 0;
  return Unless(__builtin_sub_overflow(a.whole, b.whole, &difference), difference);
}

Number Multiply(Number a, Number b) {
  if (EitherIsReal(a, b)) return Number::Real(a.AsReal() * b.AsReal());
  int64_t product = 0;
  return Unless(__builtin_mul_overflow(a.whole, b.whole, &product), product);
}

Number Negate(Number a, Number /*unused*/) { return Multiply(a, Number::Whole(-1)); }

Number Divide(Number a, Number b) {
  if (EitherIsReal(a, b)) return Number::Real(a.AsReal() / b.AsReal());
  if (b.whole == 0) throw InputError("it divides by zero");
  return b.whole == -1 ? Negate(a, {}) : Number::Whole(a.whole / b.whole);
}

Number Remainder(Number a, Number b) {
  if (WholeOperand(b) == 0) throw InputError("it divides by zero");
  return Number::Whole(WholeOperand(a) % (b.whole == -1 ? 1 : b.whole));
}

int64_t ShiftCount(Number count) {
  if (WholeOperand(count) < 0 || count.whole > 63)
    throw InputError(Format("it shifts by {}", count.whole));
  return count.whole;
}

Number ShiftLeft(Number a, Number b) {
  const int64_t shifted = WholeOperand(a) << ShiftCount(b);
  return Unless(shifted >> b.whole != a.whole, shifted);
}

Number ShiftRight(Number a, Number b) { return Number::Whole(WholeOperand(a) >> ShiftCount(b)); }

template <typename Test>
Number Compared(Number a, Number b) {
  return Number::Whole(EitherIsReal(a, b) ? Test()(a.AsReal(), b.AsReal())
                                          : Test()(a.whole, b.whole));
}

template <typename Combine>
Number Bitwise(Number a, Number b) {
  return Number::Whole(Combine()(WholeOperand(a), WholeOperand(b)));
}

template <typename Test>
Number Chosen(Number a, Number b) {
  const Number chosen = Compared<Test>(b, a).IsTrue() ? b : a;
  return EitherIsReal(a, b) ? Number::Real(chosen.AsReal()) : chosen;
}

Number RoundedUp(Number value, Number unit) {
  if (WholeOperand(unit) <= 0) throw InputError("round_up needs a unit above 0");
  const int64_t rest = WholeOperand(value) % unit.whole;
  return Add(value, Number::Whole(rest > 0 ? unit.whole - rest : -rest));
}

template <double (*kFunction)(double)>
Number OfReal(Number a, Number /*unused*/) {
  return Number::Real(kFunction(a.AsReal()));
}

constexpr Operation::Result kAsOperands = Operation::kAsOperands;
constexpr Operation::Result kWhole = Operation::kWhole;
constexpr Operation::Result kReal = Operation::kReal;

}  // namespace

// The evaluator itself carries out || and &&, which may skip their second operand.
std::span<const Operation> InfixOperations() {
  static constexpr auto kAll = std::to_array<Operation>({
      {"||", 2, 1, kWhole},
      {"&&", 2, 2, kWhole},
      {"==", 2, 6, kWhole, Compared<std::equal_to<>>},
      {"!=", 2, 6, kWhole, Compared<std::not_equal_to<>>},
      {"<=", 2, 7, kWhole, Compared<std::less_equal<>>},
      {">=", 2, 7, kWhole, Compared<std::greater_equal<>>},
      {"<<", 2, 8, kWhole, ShiftLeft},
      {">>", 2, 8, kWhole, ShiftRight},
      {"|", 2, 3, kWhole, Bitwise<std::bit_or<>>},
      {"^", 2, 4, kWhole, Bitwise<std::bit_xor<>>},
      {"&", 2, 5, kWhole, Bitwise<std::bit_and<>>},
      {"<", 2, 7, kWhole, Compared<std::less<>>},
      {">", 2, 7, kWhole, Compared<std::greater<>>},
      {"+", 2, 9, kAsOperands, Add},
      {"-", 2, 9, kAsOperands, Subtract},
      {"*", 2, 10, kAsOperands, Multiply},
      {"/", 2, 10, kAsOperands, Divide},
      {"%", 2, 10, kWhole, Remainder},
  });
  return kAll;
}

std::span<const Operation> PrefixOperations() {
  static constexpr auto kAll = std::to_array<Operation>({
      {"-", 1, 0, kAsOperands, Negate},
      {"+", 1, 0, kAsOperands, [](Number a, Number) { return a; }},
      {"!", 1, 0, kWhole, [](Number a, Number) { return Number::Whole(a.IsTrue() ? 0 : 1); }},
      {"~", 1, 0, kWhole, [](Number a, Number) { return Number::Whole(~WholeOperand(a)); }},
  });
  return kAll;
}

std::span<const Operation> Functions() {
  static constexpr auto kAll = std::to_array<Operation>({
      {"min", 2, 0, kAsOperands, Chosen<std::less<>>},
      {"max", 2, 0, kAsOperands, Chosen<std::greater<>>},
      {"round_up", 2, 0, kWhole, RoundedUp},
      {"abs", 1, 0, kAsOperands,
       [](Number a, Number) { return a.AsReal() < 0 ? Negate(a, {}) : a; }},
      {"pow", 2, 0, kReal,
       [](Number a, Number b) { return Number::Real(std::pow(a.AsReal(), b.AsReal())); }},
      {"sqrt", 1, 0, kReal, OfReal<::sqrt>},
      {"exp", 1, 0, kReal, OfReal<::exp>},
      {"log", 1, 0, kReal, OfReal<::log>},
      {"sin", 1, 0, kReal, OfReal<::sin>},
      {"cos", 1, 0, kReal, OfReal<::cos>},
      {"floor", 1, 0, kReal, OfReal<::floor>},
      {"ceil", 1, 0, kReal, OfReal<::ceil>},
  });
  return kAll;
}

}  // namespace malibench::manifest

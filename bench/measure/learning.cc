#include "bench/measure/learning.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/format.h"

namespace malibench {
namespace {

void Keep(const ArraySpec& array, Memory& memory) {
  array.learnt->bytes.resize(static_cast<size_t>(array.bytes()));
  memory.Read([&](uint64_t offset, std::span<std::byte> piece) {
    std::ranges::copy(piece, array.learnt->bytes.begin() + static_cast<std::ptrdiff_t>(offset));
  });
}

void ConfirmElement(const ArraySpec& array, size_t i, uint64_t first, uint64_t second) {
  if (first == PoisonBits(array.type, kPoisonByte) &&
      second == PoisonBits(array.type, kSecondPoisonByte)) {
    array.learnt->left_alone.resize(static_cast<size_t>(array.count));
    array.learnt->left_alone[i] = true;
  } else if (!IsNear(array, second, first)) {
    throw std::runtime_error(
        Format("it gives {}[{}] as {} and then as {}. If it reads or adds to that output, give the "
               "output a 'fill'; "
               "if the order of its sums varies, a 'tolerance'. Otherwise it has a race",
               array.name, i, ElementText(array, first), ElementText(array, second)));
  } else if (IsReal(array.type) && !array.allow_non_finite &&
             !std::isfinite(NumberIn(array.type, first))) {
    throw std::runtime_error(
        Format("it gives {}[{}] as {}, which a wrong kernel could match by accident. Give the "
               "inputs a 'range' that "
               "avoids that, or the output allow_non_finite = true",
               array.name, i, ElementText(array, first)));
  }
}

void Confirm(ArraySpec& array, Memory& memory) {
  const uint32_t size = BytesOf(array.type);
  memory.Read([&](uint64_t offset, std::span<std::byte> piece) {
    for (size_t at = 0; at < piece.size(); at += size) {
      const size_t place = static_cast<size_t>(offset) + at;
      uint64_t first = 0;
      uint64_t second = 0;
      std::memcpy(&first, &array.learnt->bytes[place], size);
      std::memcpy(&second, &piece[at], size);
      ConfirmElement(array, place / size, first, second);
    }
  });
  if (!array.learnt->left_alone.empty())
    array.left_alone = [learnt = array.learnt](uint32_t i) -> bool {
      return learnt->left_alone[i];
    };
}

}  // namespace

void LearnOutputs(DeviceArrays& arrays, const std::vector<Array>& outputs,
                  const std::function<void()>& run_reference) {
  for (const uint8_t poison : {kPoisonByte, kSecondPoisonByte}) {
    arrays.Reset(outputs, poison);
    run_reference();
    for (const Array& array : outputs) {
      if (const std::string why = WhyStrayed(*array, arrays[array], poison); !why.empty())
        throw WrongResult(why);
      if (!array->learnt) continue;
      if (poison == kPoisonByte) {
        Keep(*array, arrays[array]);
      } else {
        Confirm(*array, arrays[array]);
      }
    }
  }
  arrays.VerifyInputs();
}

void RefuseIdleCheck(DeviceArrays& arrays, const std::vector<Array>& outputs) {
  for (const uint8_t poison : {kPoisonByte, kSecondPoisonByte}) {
    for (const Array& array : outputs) {
      arrays.Reset({array}, poison);
      if (!WhyWrong(*array, arrays[array], poison).empty()) return;
    }
  }
  throw std::runtime_error(
      "a kernel that does nothing would pass, since no output has to change by more than its "
      "tolerance. "
      "Check the ranges, the scalars and the tolerance");
}

}  // namespace malibench

#include "bench/verify/learning.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "base/format.h"
#include "platform/sensors/cpus_and_memory.h"

namespace malibench {
namespace {

uint64_t ElementAt(std::span<const std::byte> bytes, size_t i, uint32_t size) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[i * size], size);
  return bits;
}

void UseLearntLeftAlone(ArraySpec& output) {
  if (output.learnt->left_alone.empty()) return;
  output.left_alone = [learnt = output.learnt](uint32_t i) -> bool {
    return learnt->left_alone[i];
  };
}

}  // namespace

bool KeepOutput(const ArraySpec& output, Memory& memory, uint8_t poison) {
  const uint32_t size = BytesOf(output.type);
  const uint64_t unwritten = PoisonBits(output.type, poison);
  std::atomic<bool> poisoned = false;
  output.learnt->bytes.resize(static_cast<size_t>(output.bytes()));
  memory.Read(InBlocks(output, [&](uint32_t first, std::span<std::byte> block) {
    std::memcpy(&output.learnt->bytes[size_t{first} * size], block.data(), block.size());
    for (size_t i = 0; !output.initial && !poisoned && i < block.size() / size; ++i) {
      if (ElementAt(block, i, size) == unwritten && !output.IsPadding(first + i)) poisoned = true;
    }
  }));
  return poisoned;
}

void ConfirmOutput(ArraySpec& output, Memory& memory, uint8_t kept_poison, uint8_t poison) {
  const uint32_t size = BytesOf(output.type);
  Learnt& learnt = *output.learnt;
  const auto is_unwritten = [&](uint64_t bits, uint8_t byte) {
    return !output.initial && bits == PoisonBits(output.type, byte);
  };
  memory.Read([&](uint64_t offset, std::span<std::byte> piece) {
    const auto start = static_cast<size_t>(offset / size);
    for (size_t i = start; i < start + piece.size() / size; ++i) {
      const uint64_t first = ElementAt(learnt.bytes, i, size);
      const uint64_t second = ElementAt(piece, i - start, size);
      if (first == second || output.IsPadding(i)) continue;
      if (is_unwritten(first, kept_poison) && is_unwritten(second, poison)) {
        learnt.left_alone.resize(static_cast<size_t>(output.count));
        learnt.left_alone[i] = true;
      } else if (!IsNear(output, second, first)) {
        throw std::runtime_error(Format(
            "it gives {}[{}] as {} and then as {}. If it reads or adds to that output, give the "
            "output a 'fill'; if the order of its sums varies, a 'tolerance'. Otherwise it reads "
            "beyond an array, or has a race",
            output.name, i, ElementText(output, first), ElementText(output, second)));
      }
    }
  });
  UseLearntLeftAlone(output);
}

void RequireFinite(const ArraySpec& output) {
  for (uint32_t i = 0; i < output.count && !output.allow_non_finite; ++i) {
    uint64_t bits = 0;
    output.expected(i, std::as_writable_bytes(std::span(&bits, 1)).first(BytesOf(output.type)));
    if (std::isfinite(NumberIn(output.type, bits)) || output.IsPadding(i) || output.IsLeftAlone(i))
      continue;
    throw std::runtime_error(
        Format("it gives {}[{}] as {}, which a wrong kernel could match by accident. Give the "
               "inputs a 'range' that avoids that, or the output allow_non_finite = true",
               output.name, i, ElementText(output, bits)));
  }
}

void PrecomputeExpected(ArraySpec& output) {
  // A 32-bit process has room to map only so much.
  const uint64_t spare =
      std::min<uint64_t>(AvailableHostMemoryBytes().value_or(0) / 8, SIZE_MAX / 32);
  if (output.bytes() > spare) return;
  Learnt learnt{std::vector<std::byte>(static_cast<size_t>(output.bytes()))};
  InBlocks(output, output.expected)(0, learnt.bytes);
  for (uint32_t i = 0; output.left_alone && i < output.count; ++i)
    learnt.left_alone.push_back(output.left_alone(i));
  LearnFromReference(output);
  *output.learnt = std::move(learnt);
  UseLearntLeftAlone(output);
}

}  // namespace malibench

#include "bench/measure/arrays.h"

#include <array>
#include <cstring>
#include <mutex>

#include "base/format.h"
#include "base/parallel.h"

namespace malibench {
namespace {

constexpr size_t kBlockBytes = 64 * kKiB;

// Calls body(first element, its bytes) for small blocks of the piece, in parallel.
Memory::Visitor InBlocks(const ArraySpec& array, const Contents& body) {
  return [element_bytes = BytesOf(array.type), body](uint64_t offset, std::span<std::byte> piece) {
    ParallelFor(DivideUp(piece.size(), kBlockBytes), [&](uint64_t block) {
      const auto start = static_cast<size_t>(block * kBlockBytes);
      body(static_cast<uint32_t>((offset + start) / element_bytes),
           piece.subspan(start, std::min(kBlockBytes, piece.size() - start)));
    });
  };
}

struct Mismatches {
  uint64_t count = 0;
  uint32_t first = UINT32_MAX;
  uint64_t found = 0;
  uint64_t expected = 0;

  void Add(const Mismatches& more) {
    const uint64_t total = count + more.count;
    if (more.first < first) *this = more;
    count = total;
  }
};

Mismatches CompareBlock(const ArraySpec& array, uint32_t first, std::span<const std::byte> found) {
  alignas(64) std::array<std::byte, kBlockBytes> expected;  // NOLINT(*-member-init): filled next.
  array.expected(first, std::span(expected).first(found.size()));
  Mismatches mismatches;
  if (std::memcmp(expected.data(), found.data(), found.size()) == 0) return mismatches;
  for (size_t at = 0; at < found.size(); at += BytesOf(array.type)) {
    Mismatches one{1, first + static_cast<uint32_t>(at / BytesOf(array.type))};
    std::memcpy(&one.found, &found[at], BytesOf(array.type));
    std::memcpy(&one.expected, &expected[at], BytesOf(array.type));
    if (one.found == one.expected) continue;
    if (!Accepts(array.check, array.type, one.first, one.found, one.expected)) mismatches.Add(one);
  }
  return mismatches;
}

std::string Explain(const ArraySpec& array, const Mismatches& wrong) {
  const uint64_t poison = kPoison<uint64_t> >> (64 - 8 * BytesOf(array.type));
  const std::string expected =
      wrong.expected == poison ? "left untouched" : Format("{:#x}", wrong.expected);
  const std::string found =
      wrong.found == poison ? "was never written" : Format("is {:#x}", wrong.found);
  return Format("{}[{}] {}, but should be {} ({} of {} elements wrong)", array.name, wrong.first,
                found, expected, wrong.count, array.count);
}

Mismatches Compare(const ArraySpec& array, Memory& memory) {
  std::mutex mutex;
  Mismatches wrong;
  memory.Read(InBlocks(array, [&](uint32_t first, std::span<std::byte> found) {
    const Mismatches more = CompareBlock(array, first, found);
    const std::scoped_lock lock(mutex);
    wrong.Add(more);
  }));
  return wrong;
}

}  // namespace

DeviceArrays::DeviceArrays(Device& device, const Plan& plan, ArrayPool& pool) {
  const auto names = SharedNames(plan);
  for (const Array& array : plan.Arrays()) {
    const auto name = names.find(array);
    if (name != names.end() && pool.contains(name->second)) {
      memory_[array] = pool[name->second];
      continue;
    }
    memory_[array] =
        std::make_shared<Memory>(device, array->storage, array->bytes(), array->image_width,
                                 /*guarded=*/array->expected != nullptr);
    Reset({array});
    if (name != names.end()) pool[name->second] = memory_[array];
  }
}

void DeviceArrays::Reset(const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    Memory& memory = *memory_.at(array);
    if (array->expected) memory.Fill(kPoisonByte);
    if (array->initial) memory.Write(InBlocks(*array, array->initial));
  }
}

void DeviceArrays::Verify(const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    Memory& memory = *memory_.at(array);
    const Mismatches wrong = Compare(*array, memory);
    if (wrong.count > 0) throw WrongResult(Explain(*array, wrong));
    if (const auto byte = memory.DamagedGuard(kPoisonByte)) {
      const int64_t size = BytesOf(array->type);
      throw WrongResult(Format("{}[{}] was written, outside its {} elements", array->name,
                               (*byte < 0 ? *byte - size + 1 : *byte) / size, array->count));
    }
  }
}

bool DeviceArrays::InputsAreIntact() {
  return std::ranges::all_of(memory_, [](const auto& entry) {
    ArraySpec input = *entry.first;
    if (input.expected) return true;
    input.expected = input.initial;
    return Compare(input, *entry.second).count == 0;
  });
}

}  // namespace malibench

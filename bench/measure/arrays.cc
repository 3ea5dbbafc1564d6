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

}  // namespace

DeviceArrays::DeviceArrays(Device& device, const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    memory_.try_emplace(array, device, array->storage, array->bytes(), array->image_width,
                        /*guarded=*/array->expected != nullptr);
  }
  Reset(arrays);
}

void DeviceArrays::Reset(const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    Memory& memory = memory_.at(array);
    if (array->expected) memory.Fill(kPoisonByte);
    if (array->initial) memory.Write(InBlocks(*array, array->initial));
  }
}

void DeviceArrays::Verify(const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    Memory& memory = memory_.at(array);
    std::mutex mutex;
    Mismatches wrong;
    memory.Read(InBlocks(*array, [&](uint32_t first, std::span<std::byte> found) {
      const Mismatches more = CompareBlock(*array, first, found);
      const std::scoped_lock lock(mutex);
      wrong.Add(more);
    }));
    if (wrong.count > 0) throw WrongResult(Explain(*array, wrong));
    if (const auto byte = memory.DamagedGuard(kPoisonByte)) {
      const int64_t size = BytesOf(array->type);
      throw WrongResult(Format("{}[{}] was written, outside its {} elements", array->name,
                               (*byte < 0 ? *byte - size + 1 : *byte) / size, array->count));
    }
  }
}

}  // namespace malibench

#include "bench/measure/examiner.h"

#include <cstring>

#include "base/format.h"
#include "base/text.h"
#include "bench/measure/executor.h"
#include "model/outcome.h"

namespace malibench {

ProbeResult Examiner::Examine(Device& device, const Case& known, bool optimised) {
  using Fault = ProbeResult::Fault;
  constexpr size_t kMostPrinted = 4000;
  pieces_.clear();
  Plan plan = known.plan({});
  Program& program = std::get<Kernel>(plan.steps[0]).program;
  if (!optimised) program.DisableOptimiser();
  ProbeResult result{.fault = Fault::kError};
  std::string stage = Format("nothing can be checked against {}: ", CheckedAgainst(known.check));
  try {
    Executor executor(device, plan);
    executor.LearnExpected();
    stage.clear();
    // What a wrong kernel prints and writes is worth having too.
    std::exception_ptr wrong;
    try {
      executor.Use(plan.reference_config);
    } catch (const WrongResult&) {
      wrong = std::current_exception();
    }
    const std::string log =
        device.BuildLog(*program.source, program.options(plan.reference_config));
    if (Contains(Lower(log), "warning")) result.warnings = log;
    executor.Poison();
    executor.Pass();
    result.printed = Excerpt(executor.printed(), kMostPrinted);
    for (const Array& array : ArraysWrittenBy(plan.steps)) {
      const ArraySpec kind{.name = array->name,
                           .type = array->type,
                           .check = array->check,
                           .origin = array->origin,
                           .lanes = array->lanes};
      executor.MemoryOf(array).Read([&](uint64_t offset, std::span<std::byte> piece) {
        // Pieces are cut at the same places on every device, however the memory is read.
        for (const std::byte byte : piece) {
          if (offset % kMiB == 0) pieces_.push_back({kind, offset / BytesOf(kind.type)});
          pieces_.back().bytes += static_cast<char>(byte);
          ++offset;
        }
      });
    }
    if (wrong) std::rethrow_exception(wrong);
    executor.Verify();
    result.status = ProbeResult::Status::kPassed;
    result.fault = Fault::kNone;
  } catch (const std::runtime_error& error) {
    if (stage.empty() && dynamic_cast<const WrongResult*>(&error) != nullptr)
      result.fault = Fault::kValues;
    result.detail = stage + error.what();
  }
  return result;
}

std::string Examiner::Piece(uint32_t index) const {
  return index < pieces_.size() ? pieces_[index].bytes : "";
}

std::string Examiner::Difference(uint32_t index, const std::string& theirs) const {
  const Kept& own = pieces_.at(index);
  const uint32_t size = BytesOf(own.array.type);
  if (theirs.size() != own.bytes.size())
    throw std::runtime_error("the two devices' outputs differ in size");
  for (size_t at = 0; at < theirs.size(); at += size) {
    uint64_t here = 0;
    uint64_t there = 0;
    std::memcpy(&here, &own.bytes[at], size);
    std::memcpy(&there, &theirs[at], size);
    if (own.array.IsPadding(own.first + at / size) || IsNear(own.array, there, here)) continue;
    const auto text = [&](uint64_t bits) {
      return bits == PoisonBits(own.array.type, UserCheck::kLastPoison)
                 ? "unwritten"
                 : ElementText(own.array, bits);
    };
    return Format("{}[{}] is {} on the board, and {} on this machine", own.array.name,
                  own.first + at / size, text(there), text(here));
  }
  return "";
}

}  // namespace malibench

#include "bench/worker/kernel_check.h"

#include <cstring>

#include "base/format.h"
#include "base/text.h"
#include "bench/execute/executor.h"
#include "bench/verify/recorded_output.h"
#include "model/results/outcome.h"

namespace malibench {
namespace {

constexpr const char* kFlushOption = "-cl-denorms-are-zero";

// The option only allows it.
bool FlushesDenormals(Device& device) {
  Memory out(device, Storage::kBuffer, sizeof(float), 0, {}, Memory::kNone);
  Batch batch(device);
  batch.Launch(device.Build("kernel void tiny(global float* out, float x) { *out = x * 1e-20f; }",
                            kFlushOption, "tiny"),
               {out.handle(), Scalar(1e-20F).bytes({})}, Range());
  batch.Wait();
  bool is_zero = false;
  out.Read([&](uint64_t /*offset*/, std::span<std::byte> piece) {
    is_zero = BitsIn(piece, Element::kUint, 0) == 0;
  });
  return is_zero;
}

// After a pass. Returns whether rounding explains all that differs.
bool CompareWithRecording(const Executor& executor, const Configuration& config,
                          ProbeResult& result) {
  const bool uses_reals =
      std::ranges::any_of(KernelsAt(executor.plan().steps, config), [&](const Kernel& kernel) {
        const std::string text = *kernel.program.source + kernel.program.options(config);
        return Contains(text, "float") || Contains(text, "half") || Contains(text, "_imagef");
      });
  bool is_fault = false;
  RecordedDifference all;
  for (const Array& array : executor.arrays()) {
    Memory& memory = executor.MemoryOf(array);
    if (!array->IsOutput()) {
      is_fault = is_fault || (!array->scratch && !WhyChanged(*array, memory).empty());
      if (result.non_finite_input.empty() && array->initial && HasNonFinite(*array, uses_reals))
        result.non_finite_input = array->name;
      continue;
    }
    if (array->match != Match::kInOrder || array->left_alone) return false;
    const RecordedDifference one = DifferenceFromRecording(*array, memory, uses_reals);
    is_fault = is_fault || one.is_fault || !WhyStrayed(*array, memory).empty();
    if (all.rounding.empty()) all.rounding = one.rounding;
    if (all.non_finite.empty()) all.non_finite = one.non_finite;
  }
  if (result.non_finite_input.empty() && !all.non_finite.empty())
    result.non_finite = "makes a NaN or an infinity from finite inputs: " + all.non_finite;
  if (!is_fault) result.rounding = all.rounding;
  return !result.rounding.empty();
}

}  // namespace

ProbeResult KernelCheck::Run(Device& device, const Case& bench_case, const CheckState& check_state,
                             const KernelCheckRequest& request) {
  using Fault = ProbeResult::Fault;
  constexpr size_t kMostPrinted = 4000;
  pieces_.clear();
  Plan plan = bench_case.plan({});
  const Configuration& config = bench_case.space.seeds[0];
  for (Step& step : plan.steps) {
    Program& program = std::get<Kernel>(step).program;
    if (!request.optimised) program.DisableOptimiser();
    if (request.flushes_denormals) program.AddOption(kFlushOption);
  }
  ProbeResult result{.fault = Fault::kError};
  try {
    if (request.flushes_denormals && !FlushesDenormals(device))
      return {.status = ProbeResult::Status::kUnsupported,
              .detail = "this driver does not flush them when it is asked to"};
    Executor executor(device, plan);
    executor.LearnExpected(check_state);
    // What a wrong kernel prints and writes is worth having too.
    std::exception_ptr wrong;
    try {
      executor.Use(config);
    } catch (const WrongResult&) {
      wrong = std::current_exception();
    }
    for (const Kernel& kernel : KernelsAt(plan.steps, config)) {
      const std::string log =
          device.BuildLog(*kernel.program.source, kernel.program.options(config));
      if (Contains(Lower(log), "warning") && !Contains(result.warnings, log))
        result.warnings += log;
    }
    executor.Poison();
    executor.Pass();
    result.printed = Excerpt(executor.printed(), kMostPrinted);
    for (const Array& array : executor.arrays()) {
      // Two devices may rightly differ in any other.
      if (!array->IsOutput() || array->match != Match::kInOrder || plan.verification.recorded)
        continue;
      const ArraySpec kind{
          .name = array->name, .type = array->type, .check = array->check, .lanes = array->lanes};
      executor.MemoryOf(array).Read([&](uint64_t offset, std::span<std::byte> piece) {
        // Pieces are cut at the same places on every device, however the memory is read.
        for (const std::byte byte : piece) {
          if (offset % kMiB == 0) pieces_.push_back({kind, offset / BytesOf(kind.type)});
          pieces_.back().bytes += static_cast<char>(byte);
          ++offset;
        }
      });
    }
    if (plan.verification.check != CheckKind::kRecorded ||
        !CompareWithRecording(executor, config, result)) {
      if (wrong) std::rethrow_exception(wrong);
      executor.Verify();
    }
    result.status = ProbeResult::Status::kPassed;
    result.fault = Fault::kNone;
  } catch (const std::runtime_error& error) {
    if (CaughtIs<WrongResult>()) result.fault = Fault::kValues;
    if (request.flushes_denormals && CaughtIs<Unsupported>())
      result.status = ProbeResult::Status::kUnsupported;
    result.detail = error.what();
  }
  return result;
}

std::string KernelCheck::Piece(uint32_t index) const {
  return index < pieces_.size() ? pieces_[index].bytes : "";
}

std::string KernelCheck::Difference(uint32_t index, const std::string& theirs) const {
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
      return bits == PoisonBits(own.array.type, ThreeLaunchCheck::kLastPoison)
                 ? "unwritten"
                 : ElementText(own.array, bits);
    };
    return Format("{}[{}] is {} on the board, and {} on this machine", own.array.name,
                  own.first + at / size, text(there), text(here));
  }
  return "";
}

}  // namespace malibench

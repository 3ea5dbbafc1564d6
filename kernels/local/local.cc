// What does local memory give: its rate, the cost of bank conflicts and of a barrier, and atomics.
#include "base/error.h"
#include "base/format.h"
#include "kernels/built_in.h"
#include "kernels/stepped/stepped.h"

namespace malibench::local {
namespace {

// These are as local.cl has them.
constexpr uint32_t kStarts = 1024;
constexpr uint32_t kReadsInRound = 8;
constexpr uint32_t kBins = 256;
constexpr uint32_t kBinStride = 37;
constexpr uint32_t kTableBytes = 8 * kStarts;

uint64_t WorkItemsFor(const DeviceInfo& device) { return uint64_t{kTeam} * TeamsFor(device); }
uint64_t LanesFor(const DeviceInfo& device) { return 4 * WorkItemsFor(device); }
uint64_t BytesInRound(const DeviceInfo& device) { return LanesFor(device) * 4 * kReadsInRound; }

// With a `spacing` above 1, its shapes must be scalar.
Case Reading(const CaseId& id, uint32_t spacing, const Space& space, bool locally = true) {
  const auto plan = [=](const Params& params) {
    // The walk comes round after a power of two of rounds. Its sum then still grows with each lap.
    constexpr uint32_t kStride = 32 * 5;
    constexpr uint32_t kLap = kStarts / 32;
    const auto lanes = static_cast<uint32_t>(IsSmall(params) ? RoundUp(params.Elements(), 16)
                                                             : LanesFor(*params.device));
    const uint32_t rounds = StepsOf(params, BytesInRound);
    const auto sum = Replayed([=] {
      std::vector<uint32_t> sums(kStarts);
      for (uint32_t lane = 0; lane < kStarts; ++lane) {
        for (uint32_t round = 0; round < kLap; ++round) {
          const uint32_t times = rounds / kLap + (round < rounds % kLap ? 1 : 0);
          const uint32_t at = (lane * spacing + round * kStride) % kStarts;
          for (uint32_t step = 0; step < kReadsInRound; ++step)
            sums[lane] += times * Noise{}(at + step * 128);
        }
      }
      return sums;
    });
    return Plan{
        .steps = {Kernel{BuiltIn("local.cl", locally ? "-DREAD_TABLE" : "-DREAD_TABLE -DIN_PLACE"),
                         "read_table",
                         Linear(lanes),
                         {Read(In("table", kTableBytes / 4, Noise{})),
                          Write(Out("sums", lanes, sum)), lanes, spacing, kStride, rounds}}},
        .useful_bytes = uint64_t{4} * kReadsInRound * lanes * rounds,
        .rereads = true};
  };
  Case bench_case{
      .id = id, .plan = plan, .space = space, .fit = Stepped("bytes", kGiB, 1 << 20, BytesInRound)};
  bench_case.needs = [](const DeviceInfo& device) -> std::optional<std::string> {
    if (device.local_bytes >= kTableBytes) return std::nullopt;
    return Format("it needs {} of local memory, and the device has {}", FormatBytes(kTableBytes),
                  FormatBytes(device.local_bytes));
  };
  return bench_case;
}

CaseId Exchange(bool barrier) {
  return {"local", "exchange", {{"barrier", barrier ? "yes" : "no"}}};
}

// One team on one core, so its time is that of a step. Partners lie in different warps.
Case Exchanging(bool barrier) {
  const uint32_t partner = barrier ? 32 : 0;
  const auto one = [](const DeviceInfo&) { return uint64_t{1}; };
  const auto plan = [=](const Params& params) {
    const uint32_t steps = StepsOf(params, one) + (IsSmall(params) ? 2 : 0);
    // Few work-items start differently, so that the host has few chains to replay.
    const auto kind = [](uint32_t i) { return i % 32 % 3 * 2 + i / 32 % 2; };
    const auto ends = Replayed([=] {
      std::vector<uint32_t> x(6);
      for (uint32_t i = 0; i < x.size(); ++i) x[i] = Noise{}(i);
      for (size_t pair = 0; pair < x.size(); pair += 2) {
        for (uint32_t step = 0; step < steps; ++step) {
          const uint32_t first = x[pair];
          const uint32_t second = x[pair + 1];
          x[pair] = 2 * first + (barrier ? second : first) + step;
          x[pair + 1] = 2 * second + (barrier ? first : second) + step;
        }
      }
      return x;
    });
    const auto range = [=](const Configuration& shape) {
      if (shape.Integer(kGroup, 1) <= partner)
        throw Unsupported(Format("it needs groups of {}", 2 * partner));
      return WorkItems(kTeam)(shape);
    };
    return Plan{.steps = {Kernel{
                    BuiltIn("local.cl", Format("-DPARTNER={}", partner)),
                    "exchange",
                    range,
                    {Read(In("seeds", kTeam, [=](uint32_t i) { return Noise{}(kind(i)); })),
                     Write(Out("out", kTeam, [=](uint32_t i) { return ends(kind(i)); })), steps}}}};
  };
  return {.id = Exchange(barrier),
          .plan = plan,
          .baseline = barrier ? Exchange(false) : CaseId(),
          .fit = Stepped("steps", 1, 1 << 22, one)};
}

CaseId Atomics(bool locally) {
  return {"local", "atomics", {{"space", locally ? "local" : "global"}}};
}

Case Counting(bool locally) {
  const auto plan = [=](const Params& params) {
    const auto count = static_cast<uint32_t>(IsSmall(params) ? RoundUp(params.Elements(), kTeam)
                                                             : WorkItemsFor(*params.device));
    const uint32_t steps = StepsOf(params, WorkItemsFor);
    const auto total = Replayed([=] {
      std::vector<uint32_t> members(kBins);
      std::vector<uint32_t> seeds(kBins);
      for (uint32_t i = 0; i < count; ++i) {
        ++members[Noise{}(i) % kBins];
        seeds[Noise{}(i) % kBins] += Noise{}(i);
      }
      std::vector<uint32_t> bins(kBins);
      for (uint32_t step = 0; step < steps; ++step) {
        for (uint32_t first = 0; first < kBins; ++first)
          bins[(first + kBinStride * step) % kBins] += seeds[first] + members[first] * step;
      }
      return bins;
    });
    const Array bins = InOut("bins", kBins, [](uint32_t) { return 0U; }, total);
    return Plan{.steps = {Kernel{BuiltIn("local.cl"),
                                 locally ? "count_locally" : "count_globally",
                                 WorkItems(count),
                                 {Read(In("seeds", count, Noise{})), Write(bins), steps}}}};
  };
  return {.id = Atomics(locally),
          .plan = plan,
          .baseline = locally ? Atomics(false) : CaseId(),
          .fit = Stepped("additions", uint64_t{1} << 24, 1 << 16, WorkItemsFor)};
}

CaseId Banks(uint32_t stride) { return {"local", "banks", {{"stride", stride}}}; }

}  // namespace

Family Declare() {
  const CaseId read("local", "read", {{"space", "local"}});
  const CaseId in_place("local", "read", {{"space", "global"}});
  Space widths = Shapes({{1, 4}});
  widths.extras = {Shape(2, 1, 256), Shape(8, 1, 256), Shape(1, 1, 64), Shape(4, 1, 64)};
  Cases cases = {Reading(read, 1, widths), Reading(in_place, 1, widths, /*locally=*/false)};
  cases[0].baseline = in_place;
  LabelledCases strides;
  for (const uint32_t stride : {1, 2, 4, 8, 16, 32, 33}) {
    cases.push_back(Reading(Banks(stride), stride, Shapes()));
    if (stride > 1) cases.back().baseline = Banks(1);
    strides.emplace_back(std::to_string(stride), Banks(stride));
  }
  cases.insert(cases.end(), {Exchanging(false), Exchanging(true), Counting(false), Counting(true)});
  return {cases,
          {{.asks = "Does local memory help?",
            .subject = {{"Reading a small table from local memory", read}},
            .against = {{"reading it in place, through the cache", in_place}},
            .in_portrait = true},
           {.asks = "What do bank conflicts in local memory cost?",
            .subject = {{"Reading local memory at a stride of 32 words", Banks(32)}},
            .against = {{"reading neighbouring words", Banks(1)}}},
           {.asks = "What does a barrier cost?",
            .subject = {{"A step through local memory with a barrier", Exchange(true)}},
            .against = {{"one without", Exchange(false)}},
            .if_slower = "A barrier adds {time_lost} to a group's step through local memory, which "
                         "is then {than} {against}."},
           {.asks = "Are atomics faster in local memory?",
            .subject = {{"Counting into a histogram in local memory", Atomics(true)}},
            .against = {{"with global atomics", Atomics(false)}},
            .needs_every_core = true,
            .in_portrait = true}},
          {{.title = "Bank conflicts in local memory",
            .caption = "A stride of 33 shows whether padding a row cures them.",
            .points = strides,
            .quantity = Chart::kSlowdown,
            .against = "neighbouring words",
            .along = "words between neighbouring work-items"}},
          {{Trait::kLocalRate, "", {{read, 0}}}}};
}

}  // namespace malibench::local

#include "kernels/compute/chains.h"

#include <bit>

#include "base/format.h"
#include "kernels/built_in.h"
#include "kernels/stepped/stepped.h"

namespace malibench::compute {
namespace {

// Seeds repeat after a prime number of lanes, so the host replays only so many chains. Their table
// is a whole number of the widest vectors.
constexpr uint32_t kDistinct = 61;
constexpr uint32_t kSeeds = 16 * kDistinct;
constexpr uint32_t kRound = 256;

uint64_t LanesFor(const DeviceInfo& device) { return uint64_t{16} * kTeam * TeamsFor(device); }
uint64_t PerRound(const DeviceInfo& device) { return LanesFor(device) * kRound; }

uint32_t LanesOf(const Params& params) {
  return static_cast<uint32_t>(IsSmall(params) ? RoundUp(params.Elements(), 16)
                                               : LanesFor(*params.device));
}

struct Effort {
  explicit Effort(const Params& params)
      : lanes(LanesOf(params)),
        rounds(StepsOf(params, PerRound)),
        length(IsSmall(params) ? 64 : kRound) {}

  uint64_t Steps() const { return uint64_t{lanes} * rounds * length; }

  uint32_t lanes;
  uint32_t rounds;
  uint32_t length;
};

// A float counts exactly up to 2^24.
Fit Rounds(const char* unit) {
  return Stepped(unit, uint64_t{1} << 30, (1 << 23) / kRound, PerRound);
}

// For a whole number under 2048.
uint16_t HalfBits(uint32_t whole) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(whole));
  return whole == 0 ? 0 : static_cast<uint16_t>((bits >> 13) - (112 << 10));
}

Plan RealPlan(const Params& params, Element type, auto stored) {
  // A half counts exactly only up to 2048, so it counts round a prime.
  constexpr uint32_t kModulus = 1021;
  const bool half = type == Element::kHalf;
  const Effort effort(params);
  const auto after = [=](uint32_t steps) {
    return [=](uint32_t i) {
      const uint32_t value = Noise{}(i % kDistinct) % kModulus + steps;
      return stored(half ? value % kModulus : value);
    };
  };
  const Array seeds = In("seeds", kSeeds, after(0));
  const Array out = Out("out", effort.lanes, after(effort.rounds * effort.length));
  seeds->type = out->type = type;
  const std::string options = Format("-DREAL_CHAIN -DELEMENT={}{}", NameOf(type),
                                     half ? Format(" -DMODULUS={}", kModulus) : "");
  return {
      .steps = {Kernel{BuiltIn("compute.cl", options),
                       "real_chain",
                       Linear(effort.lanes),
                       {Read(seeds), Write(out), effort.lanes, effort.rounds, effort.length, 1}}},
      .operations = 2 * effort.Steps()};
}

template <typename T>
Plan IntegerPlan(const Params& params, const std::string& options, auto gain, uint32_t operations) {
  const Effort effort(params);
  const auto seed = [](uint32_t i) { return Noise<T>{i / kSeeds}(i % kDistinct); };
  const auto ends = Replayed([=] {
    std::vector<T> values(size_t{2} * kDistinct);
    for (uint32_t lane = 0; lane < kDistinct; ++lane) {
      T x = seed(lane);
      T y = seed(kSeeds + lane);
      for (uint32_t round = 0; round < effort.rounds; ++round) {
        for (uint32_t step = 0; step < effort.length; step += 2) {
          x = static_cast<T>(x + gain(y));
          y = static_cast<T>(y + gain(x));
        }
        x = static_cast<T>(x + ((round + 1) * 0x9e3779b9U >> 24));
      }
      values[lane] = x;
      values[kDistinct + lane] = y;
    }
    return values;
  });
  const Array out = Out("out", uint64_t{2} * effort.lanes, [=](uint32_t i) {
    return i < effort.lanes ? ends(i % kDistinct)
                            : ends(kDistinct + (i - effort.lanes) % kDistinct);
  });
  return {.steps = {Kernel{
              BuiltIn("compute.cl", Format("-DELEMENT={} {}", NameOf(ElementOf<T>()), options)),
              "integer_chain",
              Linear(effort.lanes),
              {Read(In("seeds", uint64_t{2} * kSeeds, seed)), Write(out), effort.lanes,
               effort.rounds, effort.length}}},
          .operations = operations * effort.Steps()};
}

Plan MultiplyAddPlan(const Params& params, Element type) {
  const auto square = [](uint32_t value) { return value * value; };
  switch (type) {
    case Element::kHalf:
      return RealPlan(params, type, HalfBits);
    case Element::kFloat:
      return RealPlan(params, type, [](uint32_t whole) { return static_cast<float>(whole); });
    case Element::kDouble:
      return RealPlan(params, type, [](uint32_t whole) { return static_cast<double>(whole); });
    case Element::kUchar:
      return IntegerPlan<uint8_t>(params, "-DSTEP=SQUARE", square, 2);
    case Element::kUshort:
      return IntegerPlan<uint16_t>(params, "-DSTEP=SQUARE", square, 2);
    default:
      return IntegerPlan<uint32_t>(params, "-DSTEP=SQUARE", square, 2);
  }
}

// Each lane sums `steps` results, from one of `distinct` arguments on.
Kernel Summing(const Function& function, uint32_t ulps, uint32_t lanes, uint32_t steps,
               uint32_t distinct) {
  constexpr uint32_t kStride = 61;
  const auto seed = [=](uint32_t i) {
    return std::bit_cast<uint32_t>(function.first) + (Noise{}(i % distinct) >> 11);
  };
  const auto sum = Replayed([=] {
    std::vector<uint32_t> sums(distinct);
    for (uint32_t lane = 0; lane < distinct; ++lane) {
      for (uint32_t step = 0; step < steps; ++step) {
        const double result = function.exact(std::bit_cast<float>(seed(lane) + step * kStride));
        sums[lane] += std::bit_cast<uint32_t>(static_cast<float>(result));
      }
    }
    return sums;
  });
  const Array out = Out(distinct == kSeeds ? "results" : "sums", lanes, sum);
  out->check = AnyOf{[=, slack = steps * ulps](uint32_t i, uint64_t bits) {
    return bits != kPoison<uint32_t> && static_cast<uint32_t>(bits) - sum(i) + slack <= 2 * slack;
  }};
  return {BuiltIn("compute.cl", Format("-DFUNCTION={}", function.macro)),
          "function_chain",
          Linear(lanes),
          {Read(In("seeds", kSeeds, seed)), Write(out), lanes, steps, kStride, kNumerator}};
}

}  // namespace

Chain MultiplyAdds(Element type, const std::string& name) {
  return {[=](const Params& params) {
            Plan plan = MultiplyAddPlan(params, type);
            plan.multiply_adds_of = name;
            return plan;
          },
          Rounds("multiply-adds")};
}

Chain DotProducts(const std::string& step) {
  const auto dot = [](uint32_t packed) {
    uint32_t sum = 0;
    for (; packed != 0; packed >>= 8) sum += (packed & 255) * (packed & 255);
    return sum;
  };
  return {
      [=](const Params& params) { return IntegerPlan<uint32_t>(params, "-DSTEP=" + step, dot, 8); },
      Rounds("dot products")};
}

Chain Calls(const Function& function) {
  const auto plan = [=](const Params& params) {
    const bool embedded = params.device != nullptr && params.device->embedded;
    const uint32_t ulps = embedded ? function.embedded_ulps : function.ulps;
    const uint32_t lanes = LanesOf(params);
    const uint32_t steps = StepsOf(params, LanesFor);
    // Errors could cancel in a sum, so single results are held to the limit too.
    return Plan{.steps = {Summing(function, ulps, lanes, steps, kDistinct)},
                .operations = uint64_t{lanes} * steps,
                .verification = {.proof = {Summing(function, ulps, kSeeds, 1, kSeeds)}},
                .notes = {Format(
                    "within {} units in the last place; each call comes with two integer additions",
                    ulps)}};
  };
  // More steps would leave the arguments' range, and blur the check.
  return {plan, Stepped("calls", uint64_t{1} << 28, 1 << 14, LanesFor)};
}

}  // namespace malibench::compute

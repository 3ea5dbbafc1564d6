#include "report/analysis/findings.h"

#include <cmath>

#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

class Analyst {
 public:
  explicit Analyst(const Run& run) : run_(run) {}

  std::vector<std::string> All() {
    Copy();
    Indexed();
    Compare("Byte for byte, gathering 16-byte elements", "gather/element/bytes:16", "4-byte ones",
            "gather/element/bytes:4");
    LockStep();
    Remedies();
    Compare("A branch-free select", "branch/select", "a divergent branch", "branch/two-way/run:1");
    Compare("A divergent 32-way switch", "branch/switch/ways:32", "uniform code", "branch/uniform");
    Compare("With its selectors sorted, an 8-way switch", "branch/selectors/order:sorted",
            "with them shuffled", "branch/selectors/order:unsorted");
    Caches();
    Stencil();
    for (const int outputs : {2, 8}) {
      Compare(Format("One kernel with {} outputs", outputs),
              Format("fanout/fused/outputs:{}", outputs), "separate copies",
              Format("fanout/separate/outputs:{}", outputs));
    }
    Compare("Byte for byte, copying one column", "domain/kernel/area:column", "the whole array",
            "domain/kernel/area:whole");
    Compare("On a tile, clEnqueueCopyBufferRect", "domain/rect/area:tile", "a kernel",
            "domain/kernel/area:tile");
    Compare("Copying an image", "image/copy/storage:image", "a buffer",
            "image/copy/storage:buffer");
    Compare("Gathering from an image", "image/gather/storage:image", "from a buffer",
            "image/gather/storage:buffer");
    Transfer();
    Launching();
    OwnPatterns();
    return lines_;
  }

  size_t held_back() const { return held_back_; }

 private:
  // The cost of one case against another: exactly 1 if they are shown to be alike, and nothing if
  // the noise leaves that open.
  std::optional<double> Ratio(const std::string& name, const std::string& against) const {
    constexpr double kAlike = 0.03;
    constexpr double kQuiet = 0.08;
    const Measurement* a = run_.Measured(name);
    const Measurement* b = run_.Measured(against);
    if (a == nullptr || b == nullptr || a->throttled || b->throttled) return std::nullopt;
    const double ratio = CostRatio(*a, *b);
    const double noise = a->Spread() + b->Spread();
    if (std::abs(std::log(ratio)) > kAlike + noise) return ratio;
    return noise < kQuiet ? std::optional(1.0) : std::nullopt;
  }

  static std::string Than(double ratio) {
    if (ratio == 1) return "about as fast as";
    return ratio > 1 ? FormatRatio(ratio) + " slower than"
                     : FormatRatio(1 / ratio) + " faster than";
  }

  void Compare(const std::string& subject, const std::string& name, const std::string& object,
               const std::string& against) {
    if (const auto ratio = Ratio(name, against)) {
      lines_.push_back(Format("{} is {} {}.", subject, Than(*ratio), object));
    } else if (run_.Measured(name) != nullptr && run_.Measured(against) != nullptr) {
      ++held_back_;
    }
  }

  // The quickest of the cases whose names start so, or the empty name.
  std::string Best(const std::string& prefix, const std::string& except = "") const {
    const Outcome* best = nullptr;
    for (const Outcome& outcome : run_.outcomes) {
      const Measurement* measured = outcome.measured();
      if (measured == nullptr || !outcome.name.starts_with(prefix) || outcome.name == except)
        continue;
      if (best == nullptr || CostRatio(*measured, *best->measured()) < 1) best = &outcome;
    }
    return best != nullptr ? best->name : "";
  }

  void Copy() {
    const Measurement* best = run_.Measured("copy/best");
    if (best == nullptr || best->throttled || !best->shape) return;
    const double rate = best->Rate().value_or(0);
    std::string line = "The best copy moves " + FormatRate(rate);
    if (const auto peak = run_.board.peak_bytes_per_second; peak && rate <= *peak) {
      line += Format(", {:.0f}% of the memory's peak", 100 * rate / *peak);
    }
    if (const auto scalar = Ratio("copy/width:1", "copy/best");
        scalar > 1 && best->shape->width > 1) {
      line += Format("; its vectors of {} are {} scalars", best->shape->width, Than(1 / *scalar));
    }
    lines_.push_back(line + ".");
  }

  // The size beyond which the rate never again stands clear of that of the largest array.
  void Caches() {
    for (const std::string family : {"copy", "gather", "scatter"}) {
      std::vector<std::pair<uint64_t, std::string>> sweep;
      for (const Outcome& outcome : run_.outcomes) {
        if (outcome.measured() != nullptr && outcome.name.starts_with(family + "/sweep/")) {
          sweep.emplace_back(outcome.measured()->size.value_or(0), outcome.name);
        }
      }
      std::ranges::sort(sweep, std::greater());
      for (const auto& [size, name] : sweep) {
        const double ratio = Ratio(name, sweep[0].second).value_or(1);
        if (ratio > 1 / 1.5) continue;
        lines_.push_back(
            Format("The caches help a {} up to arrays of {}, which are {} those of {}.", family,
                   FormatBytes(size), Than(ratio), FormatBytes(sweep[0].first)));
        break;
      }
    }
  }

  void Indexed() {
    Compare("Random gather", "gather/pattern:random", "stream output", "stream/output");
    Compare("Random scatter", "scatter/pattern:random", "stream output", "stream/output");
    const double ratio = Ratio("gather/pattern:random", "scatter/pattern:random").value_or(1);
    Compare(ratio == 1
                ? "A random gather"
                : Format("Given the choice, {}: a random gather", ratio < 1 ? "gather" : "scatter"),
            "gather/pattern:random", "a random scatter", "scatter/pattern:random");
  }

  void Remedies() {
    const std::string plain = "scatter/remedy:none";
    const std::string best = Best("scatter/remedy:", plain);
    if (const auto ratio = Ratio(best, plain); ratio && *ratio < 1) {
      const auto preparation = run_.Measured(best)->preparation_time;
      const std::string how =
          preparation ? Format("Gathering through the inverse index, made once in {},",
                               FormatTime(*preparation))
                      : Format("Scattering in {} passes", best.substr(best.rfind('-') + 1));
      lines_.push_back(Format("{} is {} a plain scatter.", how, Than(*ratio)));
    } else if (ratio) {
      lines_.emplace_back("No remedy that was tried beats a plain scatter.");
    }
    Compare("Atomic scatter onto 16 counters", "scatter/atomic/contention:high",
            "onto separate ones", "scatter/atomic/contention:low");
  }

  // Divergent below some run length and not from there on; every step up to it must be clear.
  void LockStep() {
    constexpr double kDivergent = 1.3;
    constexpr double kFree = 1.15;
    const auto penalty = [&](uint32_t length) {
      return Ratio(Format("branch/two-way/run:{}", length), "branch/uniform");
    };
    uint32_t width = 1;
    while (width <= 256 && penalty(width) > kDivergent) width *= 2;
    if (penalty(width).value_or(kDivergent) > kFree || penalty(2 * width) > kFree) return;
    std::string line =
        width == 1
            ? "Divergence is free: a branch that splits neighbours costs no more than a uniform one"
            : Format("Work-items run in lock-step groups of {}; a branch that splits one costs {}",
                     width, FormatRatio(penalty(1).value_or(0)));
    if (const auto documented = run_.device.lock_step_width; documented && *documented != width) {
      line += Format(", though the documented width is {}", *documented);
    }
    lines_.push_back(line + ".");
  }

  void Stencil() {
    Compare("A vectorised stencil", "stencil/vectorised", "one that branches at the border",
            "stencil/branching");
    Compare("A branch-free border", "stencil/branch-free", "a branching one", "stencil/branching");
    Compare("A local-memory tile", "stencil/local-tile", "plain loads", "stencil/branching");
    Compare("Updating in place", "stencil/update:in-place", "copying to a temporary first",
            "stencil/update:deep-copy");
  }

  void Transfer() {
    const std::string map = Best("transfer/map/");
    Compare(
        Format("Mapping a {} buffer", Contains(map, "alloc") ? "ALLOC_HOST_PTR" : "USE_HOST_PTR"),
        map, "clEnqueueWriteBuffer", "transfer/write");
  }

  void Launching() {
    const Measurement* trip = run_.Measured("launch/round-trip");
    if (trip == nullptr || trip->throttled) return;
    std::string line = "A launch that is waited for takes " + FormatTime(trip->Time());
    if (const Measurement* copy = run_.Measured("copy/best"); copy != nullptr && !copy->throttled) {
      const double bytes = std::min(1e18, copy->Rate().value_or(0) * trip->Time() / 2e9);
      line += ", as long as copying " + FormatBytes(static_cast<uint64_t>(bytes));
    }
    if (Ratio("launch/printf", "launch/round-trip") > 1) {
      line +=
          "; a printf adds " + FormatTime(run_.Measured("launch/printf")->Time() - trip->Time());
    }
    lines_.push_back(line + ".");
  }

  void OwnPatterns() {
    const std::string best = Best("spatter/");
    std::string worst = best;
    for (const Outcome& outcome : run_.outcomes) {
      if (outcome.Family() == "spatter" && Ratio(outcome.name, worst) > 1) worst = outcome.name;
    }
    if (worst != best)
      Compare("The slowest pattern, " + worst + ",", worst, "the fastest, " + best, best);
  }

  const Run& run_;
  std::vector<std::string> lines_;
  size_t held_back_ = 0;
};

}  // namespace

std::vector<std::string> Findings(const Run& run) { return Analyst(run).All(); }

size_t FindingsHeldBack(const Run& run) {
  Analyst analyst(run);
  analyst.All();
  return analyst.held_back();
}

}  // namespace malibench

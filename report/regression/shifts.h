// Where one case's times, oldest first, leave their level by more than their noise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace malibench {

// All places are indices of the times.
struct Shift {
  enum Kind : uint8_t {
    kConfirmed,  // A step that later runs bear out.
    kNew,        // A step in the last two runs, which is too soon to be sure of.
    kSpike,      // One run, with the same level before and after it.
    kCreep,      // A change between `from` and `at` that no one run makes.
  };

  Kind kind = kConfirmed;
  size_t from = 0;  // The last point at the level before.
  size_t at = 0;
  double ratio = 1;              // Against the level before.
  double ratio_now = 1;          // The newest level against that same one.
  std::optional<size_t> undone;  // The first point that is back at that level, or past it.
  // Where the slowdown began if one lone run is an outlier. That is the next point, if only `at`
  // shows this level and a lesser slowdown follows. It is an earlier one, if only `from` is faster.
  std::optional<size_t> or_else;

  // A slow point is never the last good one, so this says whether `from` is as fast as any level
  // before it. If it is clearly not, `last_good` is the last point that was.
  bool from_good = false;
  std::optional<size_t> last_good;
  double from_ratio = 1;  // The level at `from` against the fastest before it.
};

// In the order of `at`. A gain that only undoes a slowdown is not listed by itself. `last_ratio` is
// what a closer look at the last two runs has decided, if anything: exactly 1 for no change.
std::vector<Shift> FindShifts(const std::vector<double>& times, const std::vector<double>& noises,
                              std::optional<double> last_ratio = std::nullopt);

}  // namespace malibench

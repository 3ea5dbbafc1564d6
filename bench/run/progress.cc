#include "bench/run/progress.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/terminal.h"

namespace malibench {

void Progress::Show(size_t done, uint32_t round, const std::string& what) {
  constexpr size_t kEnoughToGuess = 3;
  if (done > paced_from_) pace_ = since_.Seconds() / static_cast<double>(done - paced_from_);
  // The first round searches for shapes, so it says little of the pace of the rest.
  if (round > 0 && paced_from_ == 0 && done > 0) {
    paced_from_ = done;
    since_ = {};
  }
  const std::string left = FormatDuration(pace_ * static_cast<double>(tasks_ - done));
  const bool can_guess = done > 0 && done >= std::min(kEnoughToGuess, tasks_ / rounds_);
  if (rounds_ > 1 && can_guess && !std::exchange(guessed_, true)) {
    Note(Format("{} rounds should take about {} more at most: only the first searches for shapes.",
                rounds_, left));
  }
  ShowStatus(Format("[{}/{}{}] {}{}", done + 1, tasks_, done > 0 ? ", " + left + " left" : "",
                    rounds_ > 1 ? Format("round {}: ", round + 1) : "", what));
}

}  // namespace malibench

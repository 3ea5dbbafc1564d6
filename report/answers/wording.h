// A question's sentence is a template. "{subject}" and "{against}" are the two sides' words, and
// "{than}" is "2.0× slower than" or "about as fast as". Only when the subject is faster are there
// "{faster}", the ratio, and "{time_saved}"; only when it is slower, "{time_lost}". Each side has
// these facts, as "{subject.rate}":
//
//   time, rate, flops, size, preparation, global_size, global_offset
//   scratch           the memory that it needs between its steps
//   share_of_peak     of the memory's
//   vector_width      if that is more than 1
//   elements          for each work-item, if that is more than 1
//   as_copied_bytes   what the run's yardstick moves in the same time
//
// A part in [brackets] is left out if one of its facts is not known.
#pragma once

#include <string>

#include "model/results/run.h"

namespace malibench {

// `answer` brings the cases, the verdict and the ratio.
std::string Sentence(const Run& run, const Question& question, const Answer& answer);

}  // namespace malibench

// A case's row, for the terminal's table and for the page's.
#pragma once

#include <optional>
#include <string>

#include "model/results/run.h"

namespace malibench {

struct CaseFigure {
  std::optional<double> value;  // Absent where the figure does not apply, and the text is empty.
  std::string text;
};

// Rates are for each second, and their texts are in billions.
struct CaseFigures {
  CaseFigure time;
  CaseFigure noise;
  CaseFigure rate;
  CaseFigure operations;
  CaseFigure latency;
  CaseFigure index_rate;
  CaseFigure share_of_peak;
  CaseFigure slowdown;
  CaseFigure size;
  std::string shape;
};

CaseFigures FiguresOf(const Run& run, const std::string& name, const Measurement& measured);

}  // namespace malibench

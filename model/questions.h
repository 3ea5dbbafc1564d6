// What a run's cases can answer, and how to draw them. Each family declares these beside its cases,
// and the run carries them as data, so the code that reads a run knows no family.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/case_id.h"
#include "model/contrast.h"
#include "model/traits.h"

namespace malibench {

// A case, with the words that stand for it in a sentence or on a chart.
struct Mention {
  Mention() = default;
  Mention(std::string text, const CaseId& id) : words(std::move(text)), name(id.Lineage()) {}

  std::string words;
  std::string name;
};
MALIBENCH_JSON(Mention);

using Mentions = std::vector<Mention>;

struct Question {
  enum Kind : uint8_t {
    kRatio,       // The cheapest of `subject` over the cheapest of `against`.
    kFigure,      // The subject's own figure. It is a finding, and no comparison.
    kExtremes,    // The dearest of `subject` over the cheapest of them.
    kLockStep,    // `subject` has branches whose side changes every 1, 2, 4... work-items.
    kCacheEdge,   // `subject` has growing arrays: up to which do the caches help?
    kTuningGain,  // The subject's best configuration over its default one.
  };

  // The row that it fills in the table of devices, with its first subject.
  enum Headline : uint8_t { kNoHeadline, kGatherCost, kScatterCost, kDivergenceCost, kLaunchTime };

  std::string asks;   // In plain words. It also tells one question from another.
  std::string topic;  // The broader question that its answer is printed under, if any.
  Mentions subject;
  Mentions against;
  Kind kind = kRatio;
  // The answer's sentence, as a template that report/analysis/wording.h explains. One for the
  // verdict comes first; with none, it is "{subject} is {than} {against}."
  std::string says;
  std::string if_faster;
  std::string if_slower;
  std::string if_same;
  bool by_time = false;  // Not byte for byte, though the two sides move different amounts.
  // The subject's work-items get in each other's way only if they really run at once.
  bool needs_every_core = false;
  // As release 0.1 asked it, of cases that were timed one after the other.
  bool timed_apart = false;
  bool in_portrait = false;  // The portrait measures its cases, and gives its answer.
  Headline headline = kNoHeadline;
};
MALIBENCH_JSON(Question);

struct Answer {
  std::string question;
  std::string subject;
  std::string against;
  Verdict verdict = Verdict::kOpen;
  Estimate cost;     // The subject's over the other's.
  std::string text;  // For an open one, what is known and what would settle it.
};
void to_json(Json& json, const Answer& self);

// Two cases to time side by side.
struct Pairing {
  std::string subject;
  std::string against;
  bool asked = false;  // A question hangs on it, so it gets spare samples while it is open.
  bool by_time = false;
};
MALIBENCH_JSON(Pairing);

struct Chart {
  enum Quantity : uint8_t { kRate, kTime, kSlowdown };
  enum Place : uint8_t {
    kMore,
    kHeadline,
    kTile,  // One figure at the top of the page.
  };

  std::string title;
  std::string caption;
  Mentions points;
  Quantity quantity = kRate;
  std::string against;  // For a slowdown: the baseline, in words.
  std::string along;    // The points are steps on an axis of this title. Without it they are bars.
  Place place = kMore;
};
MALIBENCH_JSON(Chart);

struct Inquiry {
  std::vector<Question> questions;
  std::vector<Chart> charts;
  std::string yardstick;  // The case whose rate stands for the device's memory.
  std::vector<Trait> traits;
  std::vector<std::string> limits;    // Cases that run only for a user's kernel to be held to.
  std::vector<std::string> excluded;  // Cases that were left out on purpose.

  // The pairs that are known before anything is measured.
  std::vector<Pairing> Pairings() const;
  // How many comparisons the answers rest on, those that are chosen by their results included.
  uint32_t Comparisons() const;

  // Takes in another family's. A question or chart that both have gets the cases of both.
  void Absorb(const Inquiry& newer);
  // Makes every name that of the same case's revision among `cases`, and drops the questions,
  // charts and traits that have none of them.
  void Narrow(const std::vector<CaseId>& cases);
};
MALIBENCH_JSON(Inquiry);

}  // namespace malibench

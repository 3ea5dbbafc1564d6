// How small is too small? One work-item stores one word: the least that can still be checked.
#include "kernels/built_in.h"
#include "kernels/probes/probes.h"

namespace malibench::launch {
namespace {

Case Launching(const CaseId& id, Preset preset, Interval interval, uint32_t launches = 1) {
  const auto make = [=](const Params&) {
    const Array out = Out("out", launches, Noise{});
    Plan plan{.repetitions = launches, .interval = interval};
    for (uint32_t i = 0; i < launches; ++i) {
      plan.steps.emplace_back(
          Kernel{BuiltIn("small.cl"), "mark", OneWorkItem(), {Write(out), i, Noise{}(i)}});
    }
    return plan;
  };
  return {.id = id, .plan = make, .preset = preset, .space = NoShape()};
}

}  // namespace

Family Declare() {
  const CaseId round_trip("launch", "round-trip");
  const CaseId printing("launch", "printf");
  Cases cases = {Launching(round_trip, Preset::kQuick, Interval::kHost),
                 Launching({"launch", "back-to-back"}, Preset::kQuick, Interval::kHost, 100),
                 {.id = printing,
                  .plan = [](const Params&) { return PrintHello(); },
                  .preset = Preset::kQuick,
                  .space = NoShape(),
                  .baseline = round_trip}};
  for (const auto& [name, interval] : {std::pair("queued-to-submit", Interval::kQueuedToSubmit),
                                       {"submit-to-start", Interval::kSubmitToStart},
                                       {"queued-to-start", Interval::kQueuedToStart},
                                       {"start-to-end", Interval::kStartToEnd}}) {
    cases.push_back(Launching({"launch", "", {{"interval", name}}}, Preset::kFull, interval));
  }
  return {
      cases,
      {{.asks = "How long does a launch take?",
        .subject = {{"A launch that is waited for", round_trip}},
        .kind = Question::kFigure,
        .says = "{subject} takes {subject.time}[, as long as copying {subject.as_copied_bytes}].",
        .headline = Question::kLaunchTime},
       {.asks = "What does a printf add to a launch?",
        .subject = {{"A launch that prints one line", printing}},
        .against = {{"one that does not", round_trip}},
        .if_slower = "{subject} is {than} {against}: a printf adds {time_lost}."}},
      {{"Launches", "Shorter is better.", Labelled(cases), Chart::kTime}}};
}

}  // namespace malibench::launch

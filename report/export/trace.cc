#include "report/export/trace.h"

#include <map>
#include <set>

#include "base/format.h"
#include "base/json.h"

namespace malibench {

std::string TraceOf(std::vector<TimelineSpan> timeline) {
  std::ranges::stable_sort(timeline, {}, &TimelineSpan::start);
  // The spans of one track must not overlap, so those of a queue that do get further tracks.
  struct Track {
    size_t number;
    uint64_t end;
  };
  std::map<std::tuple<uint32_t, bool, uint32_t>, std::vector<Track>> tracks;
  std::map<std::pair<uint32_t, bool>, size_t> counts;
  std::set<uint32_t> processes;
  std::string events;
  size_t numbers = 0;
  const auto add = [&](const Json& event) {
    events += (events.empty() ? "\n" : ",\n") + JsonText(event);
  };
  const auto name = [&](const char* what, uint32_t process, size_t track, const std::string& text) {
    add({{"ph", "M"},
         {"name", what},
         {"pid", process},
         {"tid", track},
         {"args", {{"name", text}}}});
  };
  for (const TimelineSpan& span : timeline) {
    const bool on_host = span.category == "host";
    if (processes.insert(span.process).second)
      name("process_name", span.process, 0, "OpenCL, as observed and not checked");
    std::vector<Track>& own = tracks[{span.process, on_host, span.track}];
    auto track = std::ranges::find_if(own, [&](const Track& one) { return one.end <= span.start; });
    if (track == own.end()) {
      const size_t count =
          own.empty() && (on_host || span.track != 0) ? ++counts[{span.process, on_host}] : 0;
      track = own.insert(own.end(), {++numbers, 0});
      name("thread_name", span.process, track->number,
           count > 0         ? Format("{} {}", on_host ? "thread" : "queue", count)
           : span.track == 0 ? "copies at creation"
                             : "commands that overlap");
    }
    track->end = span.start + span.nanoseconds;
    add({{"ph", "X"},
         {"name", span.name},
         {"cat", span.category},
         {"pid", span.process},
         {"tid", track->number},
         {"ts", static_cast<double>(span.start - timeline[0].start) / 1e3},
         {"dur", static_cast<double>(span.nanoseconds) / 1e3}});
  }
  return R"({"displayTimeUnit":"ns","traceEvents":[)" + events + "\n]}\n";
}

}  // namespace malibench

#include "intercept/event_timer.h"

#include <deque>

#include "intercept/recorder.h"

namespace malibench::intercept {
namespace {

constexpr uint64_t kMostPending = 1 << 16;
constexpr uint64_t kCommandsBetweenLooks = 1024;

struct Pending {
  const Driver* driver;
  cl_event event;
  Span span;  // It starts when it was enqueued.
};

// By queue, so that one that is held up keeps no other's events.
using PendingEvents = std::map<cl_command_queue, std::deque<Pending>>;

PendingEvents& AllPending() {
  static auto* const kPending = new PendingEvents;
  return *kPending;
}

std::atomic<uint64_t> pending_count;

// Returns false while it is still to run.
bool Collect(Recorder& recorder, Pending pending) {
  const Driver& driver = *pending.driver;
  const auto stamp = [&](cl_profiling_info which) {
    return Ask<cl_ulong>(driver.clGetEventProfilingInfo, pending.event, which);
  };
  // Only a complete command has stamps, so most need no question about their status.
  const cl_ulong ended = stamp(CL_PROFILING_COMMAND_END);
  const cl_int status = ended != 0 ? CL_COMPLETE
                                   : Ask<cl_int>(driver.clGetEventInfo, pending.event,
                                                 CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status > CL_COMPLETE) return false;
  Span& span = pending.span;
  const cl_ulong started = status == CL_COMPLETE ? stamp(CL_PROFILING_COMMAND_START) : 0;
  // It may have ended between the two questions.
  span.nanoseconds =
      started != 0 ? (ended != 0 ? ended : stamp(CL_PROFILING_COMMAND_END)) - started : UINT64_MAX;
  // Some drivers give nonsense, which would be longer than the command can have taken.
  if (const uint64_t most = Now() - span.start; span.nanoseconds <= most + most / 16) {
    if (recorder.settings.traces)
      span.start += std::min<uint64_t>(started - stamp(CL_PROFILING_COMMAND_QUEUED),
                                       most - std::min(most, span.nanoseconds));
    recorder.AddTime(span);
  }
  if (status < 0) recorder.LogOnce({.failed = FailedCall{"a queued command", status}});
  driver.clReleaseEvent(pending.event);
  --pending_count;
  return true;
}

}  // namespace

EventTimer::EventTimer(const Driver& driver, cl_command_queue queue, cl_event* programs_own)
    : driver_(driver),
      queue_(queue),
      programs_own_(programs_own),
      wanted_(Recorder::Get() != nullptr && pending_count < kMostPending) {}

void EventTimer::Follow(Span::Kind kind, uint32_t index, uint64_t enqueued) {
  if (Recorder::Get() == nullptr) return;
  Add(Recorder::Get()->TallyOf(kind, index).calls);
  if (wanted_ && programs_own_ != nullptr && driver_.clRetainEvent(*programs_own_) == CL_SUCCESS)
    event_ = *programs_own_;
  static std::atomic<uint64_t> commands;
  const uint64_t earlier = commands++;
  // By now the driver has registered its own handlers, so this one runs before them.
  if (earlier == 0) std::atexit(CollectEvents);
  if (event_ != nullptr) {
    ++pending_count;
    const auto track = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(queue_));
    const std::scoped_lock lock(TablesMutex());
    AllPending()[queue_].push_back({&driver_, event_, {enqueued, 0, 0, track, kind, index}});
  }
  if ((earlier + 1) % kCommandsBetweenLooks == 0) CollectEvents();
}

void CollectEvents() {
  if (pending_count == 0) return;
  const Assignment in_call(thread_state.in_call, true);
  PendingEvents taken;
  {
    const std::scoped_lock lock(TablesMutex());
    taken.swap(AllPending());
  }
  for (auto& [queue, events] : taken) {
    while (!events.empty() && Collect(*Recorder::Get(), events.front())) events.pop_front();
  }
  std::erase_if(taken, [](const auto& queue) { return queue.second.empty(); });
  const std::scoped_lock lock(TablesMutex());
  for (const auto& [queue, later] : AllPending())
    taken[queue].insert(taken[queue].end(), later.begin(), later.end());
  taken.swap(AllPending());
}

void ForgetEvents() {
  AllPending().clear();
  pending_count = 0;
}

}  // namespace malibench::intercept

// Timing commands by their events, without ever waiting for one.
#pragma once

#include "intercept/driver.h"
#include "intercept/records.h"

namespace malibench::intercept {

// Stands between a program's pointer for an event, which may be null, and the driver.
class EventTimer {
 public:
  EventTimer(const Driver& driver, cl_command_queue queue, cl_event* programs_own);

  cl_event* pointer() { return programs_own_ != nullptr || !wanted_ ? programs_own_ : &event_; }
  // Once the command has been accepted. `enqueued` is from Now(), before the call.
  void Follow(Span::Kind kind, uint32_t index, uint64_t enqueued);

 private:
  const Driver& driver_;
  cl_command_queue queue_;
  cl_event* programs_own_;
  bool wanted_;
  cl_event event_ = nullptr;
};

// Records and releases the events that are complete.
void CollectEvents();
// After a fork, since they are the parent's.
void ForgetEvents();

}  // namespace malibench::intercept

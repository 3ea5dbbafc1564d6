#include "platform/opencl/call_tracker.h"

#include <sys/mman.h>

#include <new>

#include "base/format.h"

namespace malibench {
namespace {

CallTracker::Page untracked_page;
CallTracker::Page* active_page = &untracked_page;

template <size_t kSize>
void Store(std::array<char, kSize>& field, std::string_view text) {
  field[text.copy(field.data(), kSize - 1)] = '\0';
}

// The child may have written anything there.
template <size_t kSize>
std::string Stored(const std::array<char, kSize>& field) {
  const std::string_view all(field.data(), kSize);
  return std::string(all.substr(0, all.find('\0')));
}

const char* QuirkAvoiding(const std::string& call) {
  if (call == "clEnqueueFillBuffer") return "no-fill";
  if (call == "clCreateSubBuffer") return "no-sub-buffers";
  if (call == "clEnqueueMapBuffer" || call == "clEnqueueUnmapMemObject") return "no-maps";
  if (call == "clGetEventProfilingInfo" || call == "clGetEventInfo") return "no-event-queries";
  return nullptr;
}

}  // namespace

CallTracker::CallTracker() {
  void* memory =
      mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  page_ = new (memory) Page{};
}

CallTracker::~CallTracker() { munmap(page_, sizeof(Page)); }

void CallTracker::Activate() const { active_page = page_; }

std::string CallTracker::CallText() const {
  const std::string call = Stored(page_->call);
  if (call.empty()) return "";
  if (!page_->running) return " after " + call;
  const char* quirk = QuirkAvoiding(call);
  return quirk != nullptr ? Format(" in {}, which --quirk {}=on avoids", call, quirk)
                          : " in " + call;
}

std::string CallTracker::Building() const { return Stored(page_->program); }

CallTracker::Step CallTracker::AtStep() const {
  return {Stored(page_->step), page_->excused == 1, page_->limit_seconds, page_->limits};
}

StepMark::StepMark(std::string_view words, bool excused) {
  Store(active_page->step, words);
  active_page->excused = excused ? 1 : 0;
}

StepMark::~StepMark() {
  Store(active_page->step, "");
  active_page->excused = 0;
  active_page->limit_seconds = 0;
}

void StepMark::RunWithin(double seconds, const std::function<void()>& act) {
  ++active_page->limits;
  active_page->limit_seconds = static_cast<float>(seconds);
  act();
  active_page->limit_seconds = 0;
}

CallMark::CallMark(std::string_view call) {
  Store(active_page->call, call);
  active_page->running = true;
}

CallMark::~CallMark() { active_page->running = false; }

void NoteBuilding(std::string_view key) { Store(active_page->program, key); }

}  // namespace malibench

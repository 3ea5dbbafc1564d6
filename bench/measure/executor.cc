#include "bench/measure/executor.h"

#include <cmath>

#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

Plan Validated(Plan plan) {
  plan.Validate();
  return plan;
}

// Part `part` of `parts`, in whole groups, along the last dimension. It may be empty.
Range Slice(Range range, uint64_t part, uint64_t parts) {
  if (parts == 1) return range;
  const uint32_t axis = range.dimensions - 1;
  const uint64_t group = range.local.value()[axis];
  const uint64_t groups = range.global[axis] / group;
  const uint64_t first = DivideUp(groups * part, parts);
  range.offset[axis] += first * group;
  range.global[axis] = (DivideUp(groups * (part + 1), parts) - first) * group;
  return range;
}

Configuration Halved(const Configuration& shape) {
  return shape.With(kGroup, shape.Integer(kGroup, 1) / 2);
}

}  // namespace

Executor::Executor(Device& device, Plan plan, std::string options, ArrayPool& pool)
    : device_(device),
      plan_(Validated(std::move(plan))),
      options_(std::move(options)),
      arrays_(device, plan_, pool) {}

const BuiltKernel& Executor::Built(const Kernel& kernel, const Configuration& shape) {
  return device_.Build(*kernel.program.source, kernel.program.options(shape) + options_,
                       kernel.name);
}

Configuration Executor::Allowed(Configuration wanted) {
  const std::vector<uint64_t>& item_limits = device_.profile().info.max_item_sizes;
  for (const Kernel& kernel : KernelsIn(plan_.AllSteps())) {
    const uint64_t group_limit = Built(kernel, wanted).group_limit;
    for (; wanted.Integer(kGroup, 1) > 1; wanted = Halved(wanted)) {
      const Extent local = kernel.range(wanted).local.value();
      const bool within_items =
          item_limits.size() < 2 || (local[0] <= item_limits[0] && local[1] <= item_limits[1]);
      if (Volume(local) <= group_limit && within_items) break;
    }
  }
  return wanted;
}

void Executor::Launch(Batch& batch, const Kernel& kernel, const Range& range) {
  std::vector<KernelArgument> arguments;
  for (const Argument& argument : kernel.arguments) {
    if (const auto* use = std::get_if<ArrayUse>(&argument)) {
      arguments.emplace_back(&arrays_[use->array]);
    } else if (const auto* scalar = std::get_if<Scalar>(&argument)) {
      arguments.emplace_back(scalar->bytes(now_.shape));
    } else {
      arguments.emplace_back(std::get<LocalMemory>(argument).bytes(now_.shape));
    }
  }
  batch.Launch(*now_.bindings.at(&kernel).built, arguments, range);
}

void Executor::Enqueue(Batch& batch, const Step& step) {
  if (const auto* kernel = std::get_if<Kernel>(&step)) {
    const uint64_t slices = now_.bindings.at(kernel).slices;
    for (uint64_t slice = 0; slice < slices; ++slice) {
      const Range range = Slice(kernel->range(now_.shape), slice, slices);
      if (range.global[range.dimensions - 1] > 0) Launch(batch, *kernel, range);
    }
  } else if (const auto* copy = std::get_if<DriverCopy>(&step)) {
    batch.Copy(arrays_[copy->from], arrays_[copy->to]);
  } else if (const auto* rect = std::get_if<DriverCopyRect>(&step)) {
    batch.CopyRectangle(arrays_[rect->from], arrays_[rect->to], rect->grid.pitch, rect->area);
  } else {
    const auto& write = std::get<MappedWrite>(step);
    batch.MappedWrite(arrays_[write.from], arrays_[write.to]);
  }
}

PassTimes Executor::Run(const std::vector<Step>& steps) {
  PassTimes times;
  const auto run = [&] {
    Batch batch(device_);
    const Stopwatch stopwatch;
    for (const Step& step : steps) Enqueue(batch, step);
    batch.Wait();
    times.host = stopwatch.Seconds() * 1e9;
    times.stamps = batch.Check();
  };
  if (plan_.expected_text.empty()) {
    run();
  } else {
    printed_ = device_.output().During(run);
  }
  return times;
}

// Where the driver kills long jobs, a small part of the range tells how long the whole would take.
void Executor::PlanSlices(const Kernel& kernel) {
  constexpr uint64_t kPilotParts = 64;
  const auto limit = device_.profile().behaviour.longest_launch_seconds;
  const Range whole = kernel.range(now_.shape);
  if (!limit || !whole.local) return;
  const Range pilot = Slice(whole, 0, kPilotParts);
  if (pilot.global == whole.global) return;
  const uint32_t axis = whole.dimensions - 1;
  const double scale =
      static_cast<double>(whole.global[axis]) / static_cast<double>(pilot.global[axis]);
  double seconds = INFINITY;
  // The first try may include compiling, and any may be interrupted.
  for (int attempt = 0; attempt < 3 && seconds > *limit; ++attempt) {
    Batch batch(device_);
    const Stopwatch stopwatch;
    Launch(batch, kernel, pilot);
    batch.Wait();
    seconds = std::min(seconds, stopwatch.Seconds() * scale);
    batch.Check();
  }
  now_.bindings[&kernel].slices = static_cast<uint64_t>(std::ceil(seconds / *limit));
}

void Executor::RunAtAcceptedGroup(const std::vector<Step>& steps) {
  for (;; now_.shape = Halved(now_.shape)) {
    try {
      for (const Step& step : steps) {
        const auto* kernel = std::get_if<Kernel>(&step);
        if (kernel == nullptr) continue;
        now_.bindings[kernel] = {&Built(*kernel, now_.shape)};
        PlanSlices(*kernel);
      }
      Run(steps);
      return;
    } catch (const GroupRefused& refusal) {
      if (now_.shape.Integer(kGroup, 1) == 1) throw;
      const std::string warning =
          Format("groups of {} were refused, so smaller ones were used ({})",
                 now_.shape.Integer(kGroup, 1), refusal.what());
      if (std::ranges::find(warnings_, warning) == warnings_.end()) warnings_.push_back(warning);
    }
  }
}

Configuration Executor::Use(const Configuration& wanted) {
  if (const auto known = setups_.find(wanted); known != setups_.end()) {
    now_ = known->second;
    return now_.shape;
  }
  now_ = {Allowed(wanted)};
  if (!setups_.contains(now_.shape)) {
    if (!plan_.preparation.empty()) RunAtAcceptedGroup(plan_.preparation);
    RunAtAcceptedGroup(plan_.steps);
  }
  now_ = setups_.try_emplace(now_.shape, now_).first->second;
  setups_[wanted] = now_;
  return now_.shape;
}

PassTimes Executor::Prepare() { return Run(plan_.preparation); }

PassTimes Executor::Pass() { return Run(plan_.steps); }

void Executor::Poison() {
  if (!plan_.preparation.empty()) {
    arrays_.Reset(ArraysWrittenBy(plan_.preparation));
    Prepare();
  }
  arrays_.Reset(ArraysWrittenBy(plan_.steps));
}

void Executor::Verify() {
  arrays_.Verify(ArraysWrittenBy(plan_.preparation));
  arrays_.Verify(ArraysWrittenBy(plan_.steps));
  // Work-items print in any order, and a driver may add lines of its own.
  for (const std::string& line : Split(plan_.expected_text, '\n')) {
    if (line.empty() || Contains(printed_, line + "\n")) continue;
    throw WrongText(Format("printf should give \"{}\", but {} came by {}", line,
                           printed_.empty() ? "nothing" : "\"" + Excerpt(OneLine(printed_)) + "\"",
                           device_.output().Route()));
  }
  if (plan_.proof.empty()) return;
  const Configuration timed = now_.shape;
  arrays_.Reset(ArraysWrittenBy(plan_.proof));
  RunAtAcceptedGroup(plan_.proof);
  now_.shape = timed;
  arrays_.Verify(ArraysWrittenBy(plan_.proof));
}

void Executor::Check(const Configuration& wanted) {
  Use(wanted);
  Poison();
  Pass();
  Verify();
}

}  // namespace malibench

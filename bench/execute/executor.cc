#include "bench/execute/executor.h"

#include <cmath>
#include <utility>

#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/execute/local_memory.h"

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

// A refusal of a launch that may not be changed.
[[noreturn]] void ExplainRefusal(const GroupRefused& refusal, const Range& range,
                                 uint64_t group_limit) {
  if (!range.IsWholeGroups()) {
    throw Unsupported(
        Format("'local' does not divide 'global', and this driver launches no part of a group "
               "({}). A range is never rounded: use round_up in 'global', or rule it out in "
               "'require'",
               refusal.what()));
  }
  if (const uint64_t items = Volume(range.local.value_or(Extent{1, 1, 1})); items > group_limit)
    throw Unsupported(Format("a group of {} passes this kernel's limit of {} ({})", items,
                             group_limit, refusal.what()));
  const std::string why = Format(
      "the driver refused the launch, as it does if a group needs too many registers or too much "
      "local memory ({})",
      refusal.what());
  if (refusal.code() == CL_OUT_OF_RESOURCES) throw OutOfResources(why);
  throw Unsupported(why);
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
  try {
    return device_.Build(*kernel.program.source, kernel.program.options(shape) + options_,
                         kernel.name);
  } catch (const BuildError& error) {
    if (const auto lack = kernel.program.LackShownBy(error.what(), device_.profile().info))
      throw Unsupported(*lack);
    throw;
  }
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
    } else if (const auto* sampler = std::get_if<ImageSampler>(&argument)) {
      arguments.emplace_back(*sampler);
    } else {
      arguments.emplace_back(std::get<LocalMemory>(argument).bytes(now_.shape));
    }
  }
  last_launched_ = &kernel;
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
  } else if (const auto* make = std::get_if<HostMake>(&step)) {
    batch.Make(arrays_[make->to], [&](std::span<std::byte> all) { make->to->expected(0, all); });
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
  if (!plan_.may_print && plan_.verification.expected_text.empty()) {
    run();
  } else {
    printed_ = device_.output().During(run);
  }
  return times;
}

uint64_t Executor::LocalBytes(const Kernel& kernel, const BuiltKernel& built) const {
  uint64_t bytes = built.local_bytes;
  for (const Argument& argument : kernel.arguments) {
    if (const auto* local = std::get_if<LocalMemory>(&argument)) bytes += local->bytes(now_.shape);
  }
  const uint64_t limit = device_.profile().info.local_bytes;
  if (bytes <= limit) return bytes;
  throw Unsupported(Format("it needs {} of local memory, and the device has {}", FormatBytes(bytes),
                           FormatBytes(limit)));
}

// Where the driver kills long jobs, a small part of the range tells how long the whole would take.
void Executor::PlanSlices(const Kernel& kernel) {
  constexpr uint64_t kPilotParts = 64;
  const auto limit = device_.profile().behaviour.longest_launch_seconds;
  const Range whole = kernel.range(now_.shape);
  Binding& binding = now_.bindings[&kernel];
  const uint64_t local_bytes = LocalBytes(kernel, *binding.built);
  if (const auto copies = device_.profile().behaviour.local_memory_copies; copies && whole.local)
    binding.slices = SlicesForLocalMemory(whole, local_bytes, *copies);
  if (binding.slices > 1)
    AddOnce(warnings_,
            "it ran in slices, to bound the local memory that this driver allocates, and their "
            "launches are part of its time");
  if (!limit || !whole.local) return;
  const Range pilot = Slice(whole, 0, std::max(kPilotParts, binding.slices));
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
  binding.slices = std::max(binding.slices, static_cast<uint64_t>(std::ceil(seconds / *limit)));
}

void Executor::BindExactly(const Kernel& kernel) {
  const Profile& profile = device_.profile();
  const Range range = kernel.range(now_.shape);
  const Extent group = range.local.value_or(Extent{1, 1, 1});
  const double items =
      static_cast<double>(group[0]) * static_cast<double>(group[1]) * static_cast<double>(group[2]);
  // Some drivers run groups above the limit that they give for a kernel, so that is left to them.
  if (items > static_cast<double>(profile.info.max_group_size))
    throw Unsupported(Format("a group of {:.0f} passes the device's limit of {}", items,
                             profile.info.max_group_size));
  const double local_bytes = LocalMemoryOf(range, LocalBytes(kernel, *now_.bindings[&kernel].built),
                                           profile.behaviour.local_memory_copies.value_or(0));
  if (local_bytes <= kLocalMemoryBudget || !warnings_.empty()) return;
  warnings_.push_back(
      Format("this driver allocates local memory for all the groups of a launch at once, which "
             "here may take {}, and it overflows at 4 GiB. Launch fewer groups at a time",
             FormatBytes(static_cast<uint64_t>(std::min(local_bytes, 1e18)))));
  // The launch may not survive to have a row.
  Warn(warnings_.back());
}

double Executor::BindAndRun(const std::vector<Step>& steps) {
  const bool is_exact = plan_.launch == LaunchPolicy::kExact;
  for (;; now_.shape = Halved(now_.shape)) {
    try {
      for (const Step& step : steps) {
        const auto* kernel = std::get_if<Kernel>(&step);
        if (kernel == nullptr) continue;
        now_.bindings[kernel] = {&Built(*kernel, now_.shape)};
        is_exact ? BindExactly(*kernel) : PlanSlices(*kernel);
      }
      return Run(steps).host / 1e9;
    } catch (const GroupRefused& refusal) {
      if (is_exact)
        ExplainRefusal(refusal, last_launched_->range(now_.shape),
                       now_.bindings.at(last_launched_).built->group_limit);
      if (now_.shape.Integer(kGroup, 1) == 1) throw;
      AddOnce(warnings_, Format("groups of {} were refused, so smaller ones were used ({})",
                                now_.shape.Integer(kGroup, 1), refusal.what()));
    }
  }
}

void Executor::LearnExpected(const CheckState& check_state) {
  const Verification& verification = plan_.verification;
  if (verification.rigour != Verification::kThreeLaunches) return;
  const auto run_reference = [this] {
    const Setup own = std::exchange(now_, {plan_.verification.reference_config});
    const double seconds = BindAndRun(plan_.verification.reference);
    now_ = own;
    return seconds;
  };
  try {
    user_check_.emplace(plan_, check_state, arrays_, run_reference).LearnExpected();
  } catch (const Unsupported& lack) {
    if (verification.check == CheckKind::kConsistent) throw;
    throw Unsupported(Format("the reference kernel cannot run: {}", lack.what()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(Format("nothing can be checked against {}: {}",
                                    CheckedAgainst(verification.check), error.what()));
  }
}

bool Executor::InputsAreIntact() {
  try {
    arrays_.VerifyInputs();
    return true;
  } catch (const WrongResult&) {
    return false;
  }
}

Configuration Executor::Use(const Configuration& wanted) {
  if (const auto known = setups_.find(wanted); known != setups_.end()) {
    now_ = known->second;
    return now_.shape;
  }
  now_ = {plan_.launch == LaunchPolicy::kExact ? wanted : Allowed(wanted)};
  if (!setups_.contains(now_.shape)) {
    if (!plan_.preparation.empty()) BindAndRun(plan_.preparation);
    const auto run = [this] { return BindAndRun(plan_.steps); };
    if (plan_.verification.rigour == Verification::kThreeLaunches) {
      user_check_.value().CheckBeforeTiming(run, wanted == plan_.verification.reference_config);
    } else {
      run();
    }
  }
  now_ = setups_.try_emplace(now_.shape, now_).first->second;
  setups_[wanted] = now_;
  return now_.shape;
}

PassTimes Executor::Prepare() { return Run(plan_.preparation); }

bool Executor::SetsUpEachPass() const {
  const auto is_in_place = [](const Array& array) { return array->initial != nullptr; };
  return plan_.prepares_each_pass ||
         (plan_.restores_arrays && std::ranges::any_of(ArraysWrittenBy(plan_.steps), is_in_place));
}

void Executor::SetUpPass() {
  if (!std::exchange(poisoned_, false) && plan_.restores_arrays) arrays_.Restore();
  if (plan_.prepares_each_pass) Prepare();
}

PassTimes Executor::Pass() {
  SetUpPass();
  return Run(plan_.steps);
}

void Executor::Poison() {
  if (!plan_.preparation.empty()) {
    arrays_.Reset(ArraysWrittenBy(plan_.preparation));
    Prepare();
  }
  if (user_check_) {
    user_check_->Poison();
  } else {
    arrays_.Reset(ArraysWrittenBy(plan_.steps));
  }
  poisoned_ = true;
}

void Executor::Verify() {
  if (user_check_) return user_check_->Verify();
  arrays_.Verify(ArraysWrittenBy(plan_.preparation));
  arrays_.Verify(ArraysWrittenBy(plan_.steps));
  // Work-items print in any order, and a driver may add lines of its own.
  for (const std::string& line : Split(plan_.verification.expected_text, '\n')) {
    if (line.empty() || Contains(printed_, line + "\n")) continue;
    throw WrongText(Format("printf should give \"{}\", but {} came by {}", line,
                           printed_.empty() ? "nothing" : "\"" + Excerpt(OneLine(printed_)) + "\"",
                           device_.output().Route()));
  }
  if (plan_.verification.proof.empty()) return;
  const Configuration timed = now_.shape;
  arrays_.Reset(ArraysWrittenBy(plan_.verification.proof));
  BindAndRun(plan_.verification.proof);
  now_.shape = timed;
  arrays_.Verify(ArraysWrittenBy(plan_.verification.proof));
}

void Executor::Check(const Configuration& wanted) {
  Use(wanted);
  Poison();
  Pass();
  Verify();
}

}  // namespace malibench

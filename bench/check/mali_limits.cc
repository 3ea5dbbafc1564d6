#include "bench/check/mali_limits.h"

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {
namespace {

std::string CountText(uint64_t count) { return std::to_string(count); }

class Limits {
 public:
  Limits(const MaliTarget& target, const Plan& plan, const Kernel* kernel, TargetReport& report)
      : target_(target),
        profile_(target.profile),
        report_(report),
        within_(kernel != nullptr && plan.IsPipeline() ? Format("in {}, ", LaunchName(*kernel))
                                                       : "") {}

  // `what` is followed by the amount.
  void Hold(const std::string& what, uint64_t amount, const Sourced<uint64_t>& limit,
            std::string (*text)(uint64_t) = FormatBytes) const {
    if (amount <= limit.value) return;
    // Two amounts that are close must not read alike.
    const auto shown = text == CountText || amount > limit.value + limit.value / 50
                           ? text
                           : [](uint64_t bytes) { return Format("{} bytes", bytes); };
    if (limit.is_least) {
      Doubt(Format("{} {}, and a {} is known to allow only {}", what, shown(amount), target_.model,
                   shown(limit.value)));
    } else {
      Break(Format("{} {}, and a {} allows {}", what, shown(amount), target_.model,
                   shown(limit.value)));
    }
  }

  void HoldRange(const Range& range, const std::string& options) const {
    if (!range.local) return;
    Hold("the product of 'local' is", Volume(*range.local), profile_.group_size, CountText);
    if (!range.IsWholeGroups() && !AllowsPartialGroups(options))
      Break(
          "'local' does not divide 'global', and no option asks the driver for a part of a group");
  }

  void HoldOptions(const std::string& options) const {
    constexpr std::string_view kOption = "-cl-std=CL";
    for (const std::string& word : Words(options)) {
      const auto version =
          word.starts_with(kOption) ? ParseNumber(word.substr(kOption.size())) : std::nullopt;
      if (version && std::round(*version * 100) > profile_.c_version.value)
        Break(Format("it asks for OpenCL C {:.1f}, and a {} has {:.1f}", *version, target_.model,
                     profile_.c_version.value / 100.0));
    }
  }

  void HoldUse(const ArrayUse& use) const {
    const ArraySpec& array = *use.array;
    if (array.storage == Storage::kImage) {
      const uint64_t rows = array.bytes() / array.pixel.bytes() / array.image_width;
      const uint64_t height = array.image_height > 0 ? array.image_height : rows;
      HoldImage(array.name, array.pixel,
                std::max({uint64_t{array.image_width}, height, rows / height}));
    }
    if (!use.view) return;
    const View& view = *use.view;
    if (view.offset % profile_.alignment_bytes.value != 0)
      Break(Format("a view starts {} bytes into '{}', and a {} needs a multiple of {}", view.offset,
                   array.name, target_.model, profile_.alignment_bytes.value));
    if (!view.pixel) return;
    const uint64_t pixels = view.bytes / view.pixel->bytes();
    HoldImage(
        array.name, *view.pixel,
        view.image_width > 0 ? std::max<uint64_t>(view.image_width, pixels / view.image_width) : 0);
    if (view.image_width == 0) {
      Hold(Format("the pixels of the image over '{}' number", array.name), pixels,
           profile_.image_buffer_pixels, CountText);
    } else if (!target_.Info().Has("cl_khr_image2d_from_buffer")) {
      Break(Format("'{}' has a 2-D image over it, and a {} lacks cl_khr_image2d_from_buffer",
                   array.name, target_.model));
    } else if (const auto& pitch = profile_.image_pitch_pixels;
               view.image_width % pitch.value != 0) {
      const std::string words = Format(
          "the image over '{}' is {} pixels wide, and a {} {} a multiple of {}", array.name,
          view.image_width, target_.model, pitch.is_least ? "may need" : "needs", pitch.value);
      pitch.is_least ? Doubt(words) : Break(words);
    }
  }

  void Break(const std::string& words) const { AddOnce(report_.broken_limits, within_ + words); }

 private:
  void Doubt(const std::string& words) const { AddOnce(report_.doubts, within_ + words); }

  // We have no listing of any Mali's formats, so these are OpenCL's own promises.
  void HoldImage(const std::string& name, Pixel pixel, uint64_t longest_side) const {
    Hold(Format("the pixels along a side of '{}' number", name), longest_side, profile_.image_side,
         CountText);
    if (pixel.channels < 4 && profile_.c_version.value < 200)
      Doubt(Format("'{}' has {} channel{}, and OpenCL 1.2 promises only formats of 4", name,
                   pixel.channels, pixel.channels > 1 ? "s" : ""));
  }

  const MaliTarget& target_;
  const MaliProfile& profile_;
  TargetReport& report_;
  std::string within_;
};

uint64_t LocalArgumentBytes(const PlannedLaunch& launch) {
  uint64_t bytes = 0;
  for (const Argument& argument : launch.kernel->arguments) {
    if (const auto* local = std::get_if<LocalMemory>(&argument))
      bytes += local->bytes(launch.values);
  }
  return bytes;
}

}  // namespace

std::vector<PlannedLaunch> DistinctLaunches(const Plan& plan, const Configuration& config) {
  std::vector<PlannedLaunch> distinct;
  std::vector<std::tuple<const Kernel*, std::optional<Extent>, bool>> seen;
  for (const PlannedLaunch& launch : plan.LaunchesAt(config)) {
    const Range range = launch.kernel->range(launch.values);
    if (AddOnce(seen, {launch.kernel, range.local, range.IsWholeGroups()}))
      distinct.push_back(launch);
  }
  return distinct;
}

void HoldToLimits(const MaliTarget& target, const Plan& plan, const Configuration& config,
                  TargetReport& report) {
  const Limits whole(target, plan, nullptr, report);
  uint64_t all = 0;
  for (const Array& array : plan.ArraysAt(config)) {
    whole.Hold(Format("'{}' takes", array->name), array->BytesAt(config),
               target.profile.allocation_bytes);
    all += array->BytesAt(config);
  }
  whole.Hold("all the arrays take", all, target.profile.memory_bytes);
  for (const PlannedLaunch& launch : DistinctLaunches(plan, config)) {
    const Kernel& kernel = *launch.kernel;
    const Limits limits(target, plan, &kernel, report);
    const std::string options = kernel.program.options(config);
    limits.HoldRange(kernel.range(launch.values), options);
    limits.HoldOptions(options);
    for (const ArrayUse& use : Uses(kernel)) whole.HoldUse(use);
    if (kernel.program.LackOf(target.Info()))
      limits.Break(Format("it takes doubles, and a {} lacks cl_khr_fp64", target.model));
  }
}

void HoldBuildToLimits(const MaliTarget& target, const Plan& plan, const PlannedLaunch& launch,
                       uint64_t own_local_bytes, const Signature& signature, TargetReport& report) {
  const Limits limits(target, plan, launch.kernel, report);
  limits.Hold("a group's local memory takes", own_local_bytes + LocalArgumentBytes(launch),
              target.profile.local_bytes);
  uint64_t constants = 0;
  for (size_t i = 0; i < std::min(signature.size(), launch.kernel->arguments.size()); ++i) {
    const auto* use = std::get_if<ArrayUse>(&launch.kernel->arguments[i]);
    if (use == nullptr || signature[i].space != "constant") continue;
    ++constants;
    limits.Hold(Format("the constant buffer '{}' takes", use->array->name),
                use->view ? use->view->bytes : use->array->BytesAt(launch.values),
                target.profile.constant_bytes);
  }
  limits.Hold("the constant arguments number", constants, target.profile.constant_arguments,
              CountText);
}

std::string AsSeenBy(const MaliTarget& target, const std::string& source) {
  std::string prelude;
  const DeviceInfo info = target.Info();
  for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_int64_base_atomics",
                                "cl_khr_int64_extended_atomics", "cl_khr_subgroups"}) {
    if (!info.Has(extension)) prelude += Format("#undef {}\n", extension);
  }
  for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
    if (!info.Has("cl_khr_fp64"))
      prelude += Format(
          "#define double{0} _Pragma(\"GCC error \\\"double needs cl_khr_fp64\\\"\") float{0}\n",
          lanes);
  }
  return prelude + source;
}

}  // namespace malibench

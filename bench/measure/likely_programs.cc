#include "bench/measure/likely_programs.h"

#include <cmath>
#include <set>

#include "base/error.h"
#include "bench/measure/device_work.h"

namespace malibench {
namespace {

// All of a small space, and of a large one the start of the climb.
std::vector<Configuration> LikelyShapes(const Space& space, const Behaviour& behaviour,
                                        bool every_shape) {
  if (every_shape) return space.AllWithExtras();
  if (space.All().size() <= behaviour.shapes_to_search) return space.All();
  std::vector<Configuration> shapes = space.seeds;
  for (const Configuration& seed : space.seeds) {
    for (const Configuration& near : space.Neighbours(seed)) shapes.push_back(near);
  }
  return shapes;
}

}  // namespace

LikelyPrograms::LikelyPrograms(Device& device, const Sizing& sizing, const Cases& cases,
                               bool every_shape)
    : device_(device) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Case& known : cases) {
    if (!known.check.empty()) continue;
    try {
      const Plan plan = known.plan(sizing.ParamsFor(known));
      const std::string more = OptionsFor(device.profile(), plan);
      const std::vector<Kernel> kernels = KernelsIn(plan.AllSteps());
      for (const Configuration& shape : LikelyShapes(SpaceFor(device.profile(), known, every_shape),
                                                     device.profile().behaviour, every_shape)) {
        for (const Kernel& kernel : kernels) {
          const std::string options = kernel.program.options(shape) + more;
          if (seen.emplace(kernel.program.file, options).second)
            entries_.push_back({kernel, options});
        }
      }
    } catch (const Unsupported&) {
      continue;  // It will build nothing.
    }
  }
}

double LikelyPrograms::Cost() {
  constexpr size_t kFew = 16;
  if (entries_.size() < kFew) return 0;
  // The first build may also load the compiler.
  double each = INFINITY;
  for (const Entry& entry : {entries_.front(), entries_.back()}) {
    try {
      each = std::min(each,
                      device_.Build(*entry.kernel.program.source, entry.options, entry.kernel.name)
                          .build_seconds);
    } catch (const ClError&) {
      return 0;  // Its case will meet the same error, and record it.
    }
  }
  return each * static_cast<double>(entries_.size());
}

std::vector<std::string> LikelyPrograms::Binaries(uint32_t part, uint32_t parts) {
  // Together they must fit in one message.
  uint64_t room = 12 * kMiB / parts;
  std::vector<std::string> binaries(entries_.size());
  for (size_t i = part; i < entries_.size(); i += parts) {
    try {
      std::string binary = device_.Binary(*entries_[i].kernel.program.source, entries_[i].options);
      if (binary.size() > room) continue;
      room -= binary.size();
      binaries[i] = std::move(binary);
    } catch (const ClError&) {
      continue;  // As above.
    }
  }
  return binaries;
}

void LikelyPrograms::Offer(const std::vector<std::string>& binaries) {
  if (binaries.size() != entries_.size()) return;
  for (size_t i = 0; i < binaries.size(); ++i) {
    if (!binaries[i].empty())
      device_.Offer(*entries_[i].kernel.program.source, entries_[i].options, binaries[i]);
  }
}

}  // namespace malibench

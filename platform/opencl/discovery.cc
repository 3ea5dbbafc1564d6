#include "platform/opencl/discovery.h"

#include <unistd.h>

#include <cstdlib>

#include "base/files.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/text.h"
#include "base/waiting_clock.h"
#include "platform/sensors/sysfs.h"
#include "platform/vendors/quirks.h"
#include "platform/vendors/vendors.h"

namespace malibench {

namespace {

constexpr const char* kLoader = "libOpenCL.so.1";

// What the child that has loaded a driver tells its parent, a step at a time, since it may die.
struct Step {
  std::optional<uint32_t> platform;  // The one that it is now in,
  std::string name;                  // and the best name for it so far.
  std::optional<FoundDevice> found;
  std::optional<std::string> problem;
  std::optional<FoundDevice> described;  // One that was found, now with all its properties.
  bool absent = false;
  bool too_old = false;
  bool done = false;
};
MALIBENCH_JSON_FIELDS(Step, platform, name, found, problem, described, absent, too_old, done);

using Send = std::function<void(const Step&)>;

void ListPlatform(const OpenCl& api, cl_platform_id platform, DeviceAddress address,
                  const QuirkOverrides& overrides, const Send& send) {
  std::string name = Format("platform {}", address.platform);
  try {
    send({.platform = address.platform, .name = name});
    if (const std::string own = PlatformText(api, platform, CL_PLATFORM_NAME); !own.empty())
      name = own;
    send({.platform = address.platform, .name = name});
    std::vector<std::pair<DeviceQuery, FoundDevice>> listed;
    for (const DeviceQuery& device : Devices(api, platform)) {
      try {
        const Profile profile = ProfileOf(device, overrides);
        listed.emplace_back(device, FoundDevice{address, profile.info, profile.driver,
                                                profile.quirks, device.WhyUnusable()});
        send({.found = listed.back().second});
      } catch (const ClError& error) {
        send({.problem = Format("{}, device {}: {}", name, address.device, error.what())});
      }
      ++address.device;
    }
    // Measuring needs none of these, so they come when a crash can no longer cost a device.
    for (auto& [device, found] : listed) {
      found.properties = device.AllProperties();
      send({.described = found});
    }
  } catch (const ClError& error) {
    send({.problem = Format("{}: {}", name, error.what())});
  }
}

// Runs in the child. It lists the platforms from `address.platform` on.
void ListLibrary(DeviceAddress address, const QuirkOverrides& overrides, const Send& send) {
  try {
    PrepareLoader(address);
    const OpenCl api(address.library);
    const std::vector<cl_platform_id> platforms = Platforms(api);
    if (platforms.empty()) send({.problem = "it has no platform"});
    for (; address.platform < platforms.size(); ++address.platform) {
      ListPlatform(api, platforms[address.platform], address, overrides, send);
    }
  } catch (const LibraryAbsent&) {
    send({.absent = true});
  } catch (const LibraryTooOld& error) {
    send({.problem = error.what(), .too_old = true});
  } catch (const std::runtime_error& error) {
    send({.problem = error.what()});
  }
  send({.done = true});
}

std::vector<std::filesystem::path> IcdFiles() {
  const char* folder = std::getenv("OCL_ICD_VENDORS");
  return Filtered(Entries(folder != nullptr ? folder : "/etc/OpenCL/vendors"),
                  [](const auto& file) { return file.extension() == ".icd"; });
}

class DeviceSearch {
 public:
  DeviceSearch(const QuirkOverrides& overrides, double timeout)
      : overrides_(overrides), timeout_(timeout) {}

  // Returns false if the library died before it named a platform.
  bool Try(DeviceAddress address) {
    for (;;) {
      std::optional<uint32_t> platform;
      if (ListInChild(address, platform)) return true;
      if (!platform) return false;
      address.platform = *platform + 1;
    }
  }

  bool HasGpu() const {
    return std::ranges::any_of(found_.devices, [](const FoundDevice& found) {
      return found.device.type == DeviceType::kGpu && found.unusable.empty();
    });
  }

  Discovery Finish() {
    if (HasGpu()) return found_;
    if (loader_too_old_) {
      // No driver behind it was even tried, so there is nothing to say of them.
      found_.advice.push_back(
          Format("{} is older than OpenCL 1.2. It is usually the ICD loader and not the driver: "
                 "install a newer one (ocl-icd-libopencl1), or name the driver's own library in "
                 "MALIBENCH_OPENCL_LIBRARY.",
                 kLoader));
    } else {
      AddAdvice(found_);
    }
    return found_;
  }

 private:
  // Returns false if the child died; `platform` is then the one that it was in.
  bool ListInChild(const DeviceAddress& address, std::optional<uint32_t>& platform) {
    Pipe pipe;
    const CallTracker calls;
    Child child([&] {
      calls.Activate();
      setpgid(0, 0);
      dup2(STDERR_FILENO, STDOUT_FILENO);
      ListLibrary(address, overrides_,
                  [&](const Step& step) { WriteAll(pipe.write_end.get(), JsonText(step) + "\n"); });
      return 0;
    });
    pipe.write_end.Close();
    LineReader reader(std::move(pipe.read_end));
    const std::string source = address.icd_file.empty() ? address.library : address.icd_file;
    std::string where = source;
    for (WaitingClock silence; !reader.closed() && silence.Seconds() < timeout_;) {
      LineReader::Await({&reader}, timeout_);
      while (const auto line = reader.Pop()) {
        const auto step = ParseJson(*line).get<Step>();
        silence = {};
        if (step.done) return true;
        if (step.platform) {
          platform = step.platform;
          where = source + ": " + step.name;
        }
        Record(source, step);
      }
    }
    const auto status = child.Wait(reader.closed() ? 5 : 0);
    found_.problems.push_back(
        Format("{}: the driver {}{}", where,
               status ? DescribeExit(*status) : Format("timed out after {:g} s", timeout_),
               calls.CallText()));
    return false;
  }

  void Record(const std::string& source, const Step& step) {
    if (step.absent) found_.absent.push_back(source);
    if (step.problem) found_.problems.push_back(source + ": " + *step.problem);
    loader_too_old_ = loader_too_old_ || (step.too_old && source == kLoader);
    for (FoundDevice& known : found_.devices) {
      if (step.described && Json(known.address) == Json(step.described->address))
        known.properties = step.described->properties;
    }
    if (!step.found) return;
    FoundDevice device = *step.found;
    for (const FoundDevice& known : found_.devices) {
      if (known.device.name != device.device.name) continue;
      // The same driver, reached a second way.
      if (known.driver == device.driver && known.address.device == device.address.device) return;
      ++device.device.ordinal;
    }
    found_.devices.push_back(std::move(device));
  }

  const QuirkOverrides& overrides_;
  double timeout_;
  Discovery found_;
  bool loader_too_old_ = false;
};

}  // namespace

void AddAdvice(Discovery& discovery) {
  for (const Vendor& vendor : Vendors()) {
    if (vendor.advise != nullptr) vendor.advise(discovery);
  }
}

void PrepareLoader(const DeviceAddress& address) {
  if (address.icd_file.empty()) return;
  // The ocl-icd loader takes a file or a library in the first; Khronos's takes only a library, in
  // the second.
  const std::string library = address.icd_file.ends_with(".icd")
                                  ? ReadSystemText(address.icd_file).value_or("")
                                  : address.icd_file;
  setenv("OCL_ICD_VENDORS", address.icd_file.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", library.c_str(), 1);
}

Discovery Discover(const QuirkOverrides& overrides, double timeout,
                   const std::string& only_library) {
  DeviceSearch search(overrides, timeout);
  const char* chosen =
      !only_library.empty() ? only_library.c_str() : std::getenv("MALIBENCH_OPENCL_LIBRARY");
  if (chosen != nullptr && *chosen != '\0') {
    search.Try({chosen});
    return search.Finish();
  }
  const std::string loader = kLoader;
  if (!search.Try({loader})) {
    // The loader starts every driver at once, so one bad one takes the rest with it.
    for (const auto& file : IcdFiles()) search.Try({loader, file});
  }
  // A container is often given a driver without its .icd file, and Debian's loader ignores this
  // variable.
  const char* named = std::getenv("OCL_ICD_FILENAMES");
  std::vector<std::string> drivers = Split(named != nullptr ? named : "", ':');
  for (const Vendor& vendor : Vendors())
    drivers.insert(drivers.end(), vendor.installable_drivers.begin(),
                   vendor.installable_drivers.end());
  for (const std::string& driver : drivers) {
    if (!search.HasGpu() && !driver.empty() && IsInstalled(driver)) search.Try({loader, driver});
  }
  std::vector<std::string> libraries;
  for (const Vendor& vendor : Vendors()) {
    libraries.insert(libraries.end(), vendor.libraries.begin(), vendor.libraries.end());
  }
  libraries.emplace_back("libOpenCL.so");  // Last, since it is nearly always the loader again.
  for (const std::string& library : libraries) {
    if (!search.HasGpu())
      search.Try({library.starts_with('/') ? SystemPath(library).string() : library});
  }
  return search.Finish();
}

}  // namespace malibench

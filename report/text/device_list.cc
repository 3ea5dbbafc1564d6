#include "report/text/device_list.h"

#include "base/format.h"
#include "model/device/diagnosis.h"

namespace malibench {

Document DescribeDevices(const Discovery& discovery) {
  Document document;
  for (const FoundDevice& found : discovery.devices) {
    const DeviceInfo& device = found.device;
    Section section{Format("{}: {}", document.size(), device.Title()),
                    {Format("{}; {} of memory{}, {} at a time; groups up to {}",
                            NameOf(device.type), FormatBytes(device.memory_bytes),
                            device.shares_host_memory ? " shared with the host" : "",
                            FormatBytes(device.max_allocation_bytes), device.max_group_size),
                     Format("{}; through {}", found.driver.Title(), found.address.library)}};
    if (!found.unusable.empty()) section.lines.push_back("unusable: " + found.unusable);
    for (const ActiveQuirk& quirk : found.quirks) {
      section.lines.push_back(Format("quirk {}{}: {} {}", quirk.name,
                                     quirk.forced ? " (forced)" : "", quirk.reason, quirk.effect));
    }
    document.push_back(section);
  }
  document.push_back({"Tried without success", FailedAttempts(discovery)});
  document.push_back({"Likely cures", discovery.advice});
  return document;
}

Json DevicesAsJson(const Discovery& discovery) {
  Json devices = Json::array();
  for (const FoundDevice& found : discovery.devices) {
    Json entry = found.device;
    entry.update({{"index", devices.size()},
                  {"driver", found.driver},
                  {"library", found.address.library},
                  {"usable", found.unusable.empty()},
                  {"why_unusable", found.unusable},
                  {"quirks", found.quirks},
                  {"properties", found.properties}});
    devices.push_back(entry);
  }
  return devices;
}

}  // namespace malibench

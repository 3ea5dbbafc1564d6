#include "bench/session/devices.h"

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/session/boards.h"
#include "bench/session/session.h"
#include "model/device/diagnosis.h"

namespace malibench {
namespace {

std::string WhatWasTried(const Discovery& discovery) {
  std::vector<std::string> parts;
  const auto add = [&](std::string text, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) text += "  " + Wrap(OneLine(line), 98, 4) + "\n";
    if (!lines.empty()) parts.push_back(text);
  };
  add("Tried without success\n", FailedAttempts(discovery));
  add("Likely cures\n", discovery.advice);
  return Join(parts, "\n");
}

std::string Listing(const Discovery& discovery, const std::vector<size_t>& indices) {
  std::string text;
  for (const size_t i : indices) {
    const FoundDevice& found = discovery.devices[i];
    text += Format("\n  {}: {}{}", i, OneLine(found.device.Title()),
                   found.unusable.empty() ? "" : ", unusable: " + found.unusable);
  }
  return text;
}

template <typename Test>
std::vector<size_t> Where(const Discovery& discovery, Test test) {
  std::vector<size_t> indices;
  for (size_t i = 0; i < discovery.devices.size(); ++i) {
    if (test(discovery.devices[i])) indices.push_back(i);
  }
  return indices;
}

std::vector<size_t> Usable(const Discovery& discovery, std::optional<DeviceType> type = {}) {
  return Where(discovery, [&](const FoundDevice& found) {
    return found.unusable.empty() && (!type || found.device.type == type);
  });
}

size_t ByIndexOrName(const Discovery& discovery, const std::string& wanted) {
  const auto index = ParseCount(wanted);
  if (index && *index < discovery.devices.size()) return static_cast<size_t>(*index);
  // A short number is an index that is out of range; a long one, such as 4090, is part of a name.
  const auto matches = Where(discovery, [&](const FoundDevice& found) {
    return (!index || *index >= 100) && Contains(Lower(found.device.Title()), Lower(wanted));
  });
  if (matches.size() == 1) return matches[0];
  const auto all = Where(discovery, [](const FoundDevice&) { return true; });
  throw InputError(Format("--device '{}' matches {}. Give the index of one:{}", Excerpt(wanted),
                          matches.empty() ? "no device" : "several devices",
                          Listing(discovery, matches.empty() ? all : matches)));
}

}  // namespace

Discovery DiscoverOn(Machine& machine, const Settings& settings, const std::string& only_library) {
  const double timeout = DiscoveryTimeout(settings);
  return machine.Ask(DiscoverRequest{settings.quirks, timeout, only_library}, timeout);
}

std::vector<FoundDevice> ChooseDevices(const Discovery& discovery, const std::string& wanted) {
  const std::string kind = Lower(wanted);
  std::vector<size_t> chosen = Usable(discovery);
  if (kind == "gpu" || kind == "cpu") {
    chosen = Usable(discovery, EnumNamed<DeviceType>(kind));
  } else if (kind.empty() && !Usable(discovery, DeviceType::kGpu).empty()) {
    chosen = Usable(discovery, DeviceType::kGpu);
  } else if (kind.empty() && !chosen.empty()) {
    Note(Format("No usable GPU was found, so this runs on {}.",
                discovery.devices[chosen[0]].device.Title()));
    for (const std::string& cure : discovery.advice) Note(cure);
  } else if (kind != "all" && !chosen.empty()) {
    chosen = {ByIndexOrName(discovery, wanted)};
  }
  if (chosen.empty() || !discovery.devices[chosen[0]].unusable.empty()) {
    const auto all = Where(discovery, [](const FoundDevice&) { return true; });
    throw NoDeviceError(Format("no usable OpenCL device{} was found.{}\n{}",
                               wanted.empty() ? "" : " for --device " + wanted,
                               Listing(discovery, all), WhatWasTried(discovery)));
  }
  if (kind != "all") chosen.resize(1);
  std::vector<FoundDevice> devices;
  devices.reserve(chosen.size());
  for (const size_t i : chosen) devices.push_back(discovery.devices[i]);
  return devices;
}

ExitCode ListDevices(const std::vector<std::string>& boards, const Settings& settings,
                     const ShowDevices& show) {
  return OnEachMachine(boards, settings.environment,
                       [&](Machine& machine, const std::string& board) {
                         const Discovery discovery = DiscoverOn(machine, settings);
                         show(discovery, board);
                         ChooseDevices(discovery, "all");  // Explains, if none can be used.
                         return ExitCode::kOk;
                       });
}

}  // namespace malibench

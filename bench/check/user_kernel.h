// `malibench init` and `malibench check --manifest`.
#pragma once

#include <optional>
#include <string>

#include "bench/check/diagnostics.h"

namespace malibench {

// Opens a device only if the source's text does not show the signature.
std::string DraftManifest(const std::string& file, const std::vector<std::string>& entries,
                          const std::string& options, const std::string& device,
                          const Settings& settings);

// The device that gives this machine's opinion: the one that is wanted, or a GPU, or any.
std::optional<FoundDevice> DeskDevice(Machine& machine, const Settings& settings,
                                      const std::optional<std::string>& wanted = {});

// With a board, this machine's device runs the kernel too.
ExitCode CheckUserKernel(const Targets& targets, const Settings& settings,
                         const ShowDiagnoses& show);

// Captured launches come in the order in which their program made them.
Cases CasesToCheck(const Selection& selection);
std::optional<uint64_t> RecordedLaunchOf(const Case& bench_case);

}  // namespace malibench

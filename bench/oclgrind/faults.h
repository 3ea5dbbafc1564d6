// Oclgrind reports each access of each work-item. This makes one sentence of each fault.
#pragma once

#include "bench/oclgrind/log.h"
#include "bench/protocol/messages.h"
#include "kernels/plan/plan.h"
#include "model/results/oclgrind_report.h"

namespace malibench {

// The buffer that an address lies in or near, or null.
const SampleBuffer* BufferAt(const SampleLayout& layout, const LogEntry& entry);

// Of one launch.
std::vector<KernelFault> FaultsIn(const std::vector<LogEntry>& entries, const Plan& plan,
                                  const Kernel& kernel, const SampleLayout& layout);

// Whether `fault` is among `known`, which may be of another launch or configuration.
bool IsAmong(const KernelFault& fault, const std::vector<KernelFault>& known);

}  // namespace malibench

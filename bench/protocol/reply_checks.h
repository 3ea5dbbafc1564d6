// What no honest worker says, though it has the form of a reply.
#pragma once

#include "bench/protocol/messages.h"

namespace malibench {

// Throws std::runtime_error with what is wrong.
void CheckReply(const Request& request, const AnyReply& reply);

}  // namespace malibench

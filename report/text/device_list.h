// What `malibench devices` says.
#pragma once

#include "model/device/discovery.h"
#include "report/text/document.h"

namespace malibench {

Document DescribeDevices(const Discovery& discovery);
Json DevicesAsJson(const Discovery& discovery);

}  // namespace malibench

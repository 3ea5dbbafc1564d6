// What `malibench devices` says.
#pragma once

#include "model/discovery.h"
#include "report/render/document.h"

namespace malibench {

Document DescribeDevices(const Discovery& discovery);
Json DevicesAsJson(const Discovery& discovery);

}  // namespace malibench

#include "model/traits.h"

#include "base/json.h"

namespace malibench {

NLOHMANN_JSON_SERIALIZE_ENUM(Trait::Kind, {{Trait::kPeak, "peak"},
                                           {Trait::kLatency, "latency"},
                                           {Trait::kLine, "line"},
                                           {Trait::kLocalLatency, "local-latency"},
                                           {Trait::kFarLatency, "far-latency"},
                                           {Trait::kReadRate, "read-rate"},
                                           {Trait::kLocalRate, "local-rate"},
                                           {Trait::kOwnKernel, "own-kernel"}})

MALIBENCH_JSON_FIELDS(TraitPoint, name, at);
MALIBENCH_JSON_FIELDS(Trait, kind, of, points);

}  // namespace malibench

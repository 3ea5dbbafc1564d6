#include "model/sitting.h"

#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(Entrant, name, shape, work);
MALIBENCH_JSON_FIELDS(Sitting, entrants, pairings, comparisons);

}  // namespace malibench

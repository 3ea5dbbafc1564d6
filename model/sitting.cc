#include "model/sitting.h"

#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(Entrant, name, shape, work);
MALIBENCH_JSON_FIELDS(Sitting, entrants, pairings, comparisons);
MALIBENCH_JSON_FIELDS(Contest, name, configs, is_final);

}  // namespace malibench

#include "model/sitting.h"

#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(Entrant, name, shape, work, wants_energy, on_host);
MALIBENCH_JSON_FIELDS(Stretch, entrants, seconds, is_last, cool_celsius);
MALIBENCH_JSON_FIELDS(StretchReport, points, device_times, checked, fault);
MALIBENCH_JSON_FIELDS(Sitting, entrants, pairings, comparisons, crashing_programs);
MALIBENCH_JSON_FIELDS(Contest, name, configs, is_final);

}  // namespace malibench

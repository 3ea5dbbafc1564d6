#include "bench/run/listing.h"

#include "kernels/catalogue.h"

namespace malibench {

Json ListCases(const Selection& selection) {
  Json list = Json::array();
  for (const Case& known : Select(selection)) {
    Json entry = {{"name", known.name()},
                  {"family", known.id.family()},
                  {"preset", known.preset == Preset::kQuick ? "quick" : "full"},
                  {"shapes", known.space.All().size()}};
    if (!known.baseline.name().empty()) entry["baseline"] = known.baseline.name();
    if (known.describe) known.describe(entry);
    list.push_back(entry);
  }
  return list;
}

}  // namespace malibench

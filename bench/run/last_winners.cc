#include "bench/run/last_winners.h"

#include <ctime>

#include "base/bytes.h"
#include "base/files.h"
#include "base/json.h"
#include "base/lists.h"

namespace malibench {

void to_json(Json& json, const LastWinners::Search& self) {
  NLOHMANN_JSON_PASTE(MALIBENCH_WRITE_FIELD, conditions, name, time, shapes)
}

void from_json(const Json& json, LastWinners::Search& self) {
  NLOHMANN_JSON_PASTE(MALIBENCH_READ_FIELD, conditions, name, time, shapes)
}

namespace {

std::string ConditionsOf(const Run& run) {
  const Settings& settings = run.settings;
  const Json saved = settings;
  return HashOf(JsonText(Json::array({run.driver.Title(), run.version, run.commit, saved["size"],
                                      saved["grid"], saved["quirks"], saved["environment"]})));
}

}  // namespace

LastWinners::LastWinners(const Run& run)
    : conditions_(ConditionsOf(run)), is_used_(run.settings.rounds == 1 && !run.settings.tune) {
  constexpr int64_t kWeekSeconds = int64_t{7} * 24 * 3600;
  const auto folder = CacheFolder("MALIBENCH_WINNERS");
  if (!folder) return;
  const std::string device = run.host + " " + run.ContextText("host_name") + run.device.Title();
  file_ = *folder / ("winners-" + HashOf(device) + ".json");
  try {
    const int64_t now = std::time(nullptr);
    for (const Search& search : ReadJsonFile(*file_).get<std::vector<Search>>()) {
      if (search.time > now || search.time < now - kWeekSeconds) continue;
      searches_[{search.conditions, search.name}] = search;
      has_any_ = has_any_ || search.conditions == conditions_;
    }
  } catch (const std::exception&) {
    searches_.clear();
  }
}

std::vector<Configuration> LastWinners::Of(const std::string& name) const {
  const auto search = searches_.find({conditions_, name});
  return is_used_ && search != searches_.end() ? search->second.shapes
                                               : std::vector<Configuration>();
}

void LastWinners::Save(const Run& run) {
  bool has_news = false;
  for (const Outcome& outcome : run.outcomes) {
    const Measurement* measured = outcome.measured();
    if (measured == nullptr || measured->throttled || measured->ranking.size() < 2 ||
        outcome.search)
      continue;
    // A winner that is only confirmed keeps its date, so that a whole search comes round again.
    if (Has(Of(outcome.name()), measured->ranking[0].config)) continue;
    searches_[{conditions_, outcome.name()}] = {
        conditions_,
        outcome.name(),
        std::time(nullptr),
        {measured->ranking[0].config, measured->ranking[1].config}};
    has_news = true;
  }
  if (!file_ || !has_news) return;
  Json all = Json::array();
  for (const auto& search : searches_) all.push_back(search.second);
  try {
    ReplaceFile(*file_, JsonText(all));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the next run only takes longer.
  }
}

}  // namespace malibench

#include "model/survey.h"

namespace malibench {

void to_json(Json& json, const Survey& self) {
  json = {{"context", self.context}, {"board", self.board}};
}

void from_json(const Json& json, Survey& self) {
  json.at("context").get_to(self.context);
  json.at("board").get_to(self.board);
}

}  // namespace malibench

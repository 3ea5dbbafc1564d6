#include "model/case_id.h"

#include "base/json.h"

namespace malibench {

CaseId::CaseId(std::string family, std::string variant, std::vector<Coordinate> axes,
               uint32_t revision)
    : family_(std::move(family)),
      variant_(std::move(variant)),
      axes_(std::move(axes)),
      revision_(revision),
      name_(family_) {
  if (const std::string label = Label(); !label.empty()) name_ += "/" + label;
  if (revision_ > 1) name_ += "/rev:" + std::to_string(revision_);
}

std::string CaseId::Label() const {
  std::string label = variant_;
  for (const Coordinate& axis : axes_) {
    label += (label.empty() ? "" : "/") + axis.key + ":" + axis.value;
  }
  return label;
}

void to_json(Json& json, const CaseId& self) {
  json = {{"family", self.family()}};
  if (!self.variant().empty()) json["variant"] = self.variant();
  for (const Coordinate& axis : self.axes())
    json["axes"].push_back(Json::array({axis.key, axis.value}));
  if (self.revision() > 1) json["revision"] = self.revision();
}

void from_json(const Json& json, CaseId& self) {
  std::string family;
  std::string variant;
  std::vector<std::pair<std::string, std::string>> pairs;
  uint32_t revision = 1;
  ReadField(json, "family", family);
  ReadField(json, "variant", variant);
  ReadField(json, "axes", pairs);
  ReadField(json, "revision", revision);
  std::vector<Coordinate> axes;
  axes.reserve(pairs.size());
  for (const auto& [key, value] : pairs) axes.emplace_back(key, value);
  self = {family, variant, axes, revision};
}

}  // namespace malibench

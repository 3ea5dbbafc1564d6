#include "model/case/case_id.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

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

CaseId ParseCaseName(const std::string& name) {
  std::vector<std::string> parts = Split(name, '/');
  uint32_t revision = 1;
  if (parts.size() > 1 && parts.back().starts_with("rev:")) {
    revision = static_cast<uint32_t>(ParseCount(parts.back().substr(4)).value_or(1));
    parts.pop_back();
  }
  std::vector<Coordinate> axes;
  for (; parts.size() > 1 && Contains(parts.back(), ":"); parts.pop_back()) {
    const size_t colon = parts.back().find(':');
    axes.emplace_back(parts.back().substr(0, colon), parts.back().substr(colon + 1));
  }
  std::ranges::reverse(axes);
  const CaseId id(parts[0], Join({parts.begin() + 1, parts.end()}, "/"), axes, revision);
  // An edited name may follow no rule, and must still come out as it went in.
  return id.name() == name ? id : CaseId(name, "");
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

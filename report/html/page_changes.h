// A device's changes of speed and its faults, in words that a bisection can start from.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "report/html/page_parts.h"

namespace malibench {

// Cases that changed between the same two runs, and came back together, are one item.
class ChangeList {
 public:
  explicit ChangeList(const ShownDevice& device) : device_(device) {}

  void Add(const Series& series);
  Json AsJson() const;  // The gravest first.

 private:
  enum State : uint8_t { kBroken, kKnown, kNew, kSlower, kFaster, kPast, kSpike };

  struct Moved {
    std::string name;
    Shift shift;
    std::string remark;
  };
  struct Lost {
    std::string name;
    NotMeasured cause;
  };
  // The state, then what the cases share.
  using MoveKey = std::tuple<State, Shift::Kind, bool, size_t, size_t, std::optional<size_t>>;
  using LossKey = std::tuple<State, std::string, size_t>;

  bool IsRevised(const std::string& name) const;
  bool HasEnded(const Series& series, const Trend& trend) const;
  void AddShift(const Series& series, const Trend& trend, const Shift& shift);
  void AddOutage(const Series& series, const Outage& outage);
  std::string RunName(size_t run) const;
  std::string BuildRemark(size_t from, size_t at) const;
  std::string MoveText(const std::vector<Moved>& cases) const;
  Json MoveJson(std::vector<Moved> cases) const;

  const ShownDevice& device_;
  std::map<MoveKey, std::vector<Moved>> moves_;
  std::map<LossKey, std::vector<Lost>> losses_;
};

}  // namespace malibench

#include "bench/verify/unordered_match.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

using Bytes = std::vector<std::byte>;
// Elements by their places, each with a key.
using Order = std::vector<std::pair<uint64_t, uint32_t>>;

// Keys rise with the values, and every NaN comes last.
uint64_t SortKey(Element type, uint64_t bits) {
  const uint64_t sign = uint64_t{1} << (8 * BytesOf(type) - 1);
  if (!IsReal(type)) return IsUnsigned(type) ? bits : bits ^ sign;
  if (std::isnan(NumberIn(type, bits))) return UINT64_MAX;
  return (bits & sign) != 0 ? sign - (bits ^ sign) : sign + bits;
}

// Negative if the first comes first. A vector's lanes stay together.
int OrderOf(const ArraySpec& array, const Bytes& first, size_t a, const Bytes& second, size_t b,
            uint32_t from_lane = 0) {
  for (uint32_t lane = from_lane; lane < array.lanes; ++lane) {
    const auto key = [&](const Bytes& bytes, size_t element) {
      return SortKey(array.type, BitsIn(bytes, array.type, element * array.stored_lanes() + lane));
    };
    if (key(first, a) != key(second, b)) return key(first, a) < key(second, b) ? -1 : 1;
  }
  return 0;
}

Order ByLane(const ArraySpec& array, const Bytes& bytes, uint32_t lane) {
  Order order(bytes.size() / BytesOf(array.type) / array.stored_lanes());
  for (uint32_t i = 0; i < order.size(); ++i)
    order[i] = {
        SortKey(array.type, BitsIn(bytes, array.type, size_t{i} * array.stored_lanes() + lane)), i};
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first
                              : OrderOf(array, bytes, a.second, bytes, b.second, lane + 1) < 0;
  });
  return order;
}

Bytes InOrder(const Bytes& bytes, const Order& order) {
  Bytes sorted(bytes.size());
  const size_t size = order.empty() ? 0 : bytes.size() / order.size();
  for (size_t i = 0; i < order.size(); ++i)
    std::memcpy(&sorted[i * size], &bytes[order[i].second * size], size);
  return sorted;
}

// Gives each element that was found a partner among those expected. Both lists are sorted.
class Matching {
 public:
  Matching(const ArraySpec& summary, const Bytes& found)
      : summary_(summary),
        found_(found),
        partner_(static_cast<size_t>(summary.count / summary.stored_lanes()), kNone) {
    const size_t count = partner_.size();
    for (uint32_t own = 0, wanted = 0; own < count;) {
      if (wanted < count && Fits(own, wanted)) {
        partner_[wanted++] = own++;
      } else if (wanted == count || OrderOf(summary, found, own, expected(), wanted) < 0) {
        extra_.push_back(own++);
      } else {
        ++wanted;
      }
    }
    if (!extra_.empty() && MayBeReordered()) MatchTheRest();
  }

  OutputComparison Result(const ArraySpec& output, Poison poison) const {
    if (extra_.empty()) return Errors();
    const auto unwritten = std::ranges::count_if(extra_, [&](uint32_t own) {
      return !output.initial && Lane(found_, own, 0) == PoisonBits(summary_.type, poison);
    });
    const std::string fault =
        unwritten > 0
            ? Format("{} of its elements were never written", unwritten)
            : Format("holds {}, which is not expected, or not so often", Text(found_, extra_[0]));
    const auto missing = static_cast<size_t>(std::ranges::find(partner_, kNone) - partner_.begin());
    OutputComparison wrong{
        MayBeReordered()
            ? Format("{} is wrong in any order: {}{}", summary_.name, unwritten > 0 ? "" : "it ",
                     fault)
            : Format("{} lacks {}, and {} ({} of {} elements have no match, in any order)",
                     summary_.name, Text(expected(), missing), fault, extra_.size(),
                     partner_.size())};
    wrong.errors.Spoil();
    return wrong;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  const Bytes& expected() const { return summary_.learnt->bytes; }

  uint64_t Lane(const Bytes& bytes, size_t element, uint32_t lane) const {
    return BitsIn(bytes, summary_.type, element * summary_.stored_lanes() + lane);
  }

  bool Fits(uint32_t own, uint32_t wanted) const {
    for (uint32_t lane = 0; lane < summary_.lanes; ++lane) {
      if (!IsNear(summary_, Lane(found_, own, lane), Lane(expected(), wanted, lane))) return false;
    }
    return true;
  }

  // Rounding may reorder vectors whose first lanes are close.
  bool MayBeReordered() const {
    const auto* within = std::get_if<Within>(&summary_.check);
    return summary_.lanes > 1 && within != nullptr && within->Allowance(1) > 0;
  }

  // The lane that tells the most elements apart leaves the fewest to try.
  void ChooseLane() {
    size_t fewest = SIZE_MAX;
    for (uint32_t lane = 0; lane < summary_.lanes; ++lane) {
      Order order = ByLane(summary_, expected(), lane);
      size_t near_pairs = 0;
      for (size_t high = 0, low = 0; high < order.size(); near_pairs += high++ - low) {
        while (!IsNear(summary_, Lane(expected(), order[low].second, lane),
                       Lane(expected(), order[high].second, lane)))
          ++low;
      }
      if (near_pairs >= fewest) continue;
      fewest = near_pairs;
      lane_ = lane;
      by_lane_ = std::move(order);
    }
  }

  // The expected elements that it fits in that lane.
  std::span<const Order::value_type> Candidates(uint32_t own) const {
    const uint64_t bits = Lane(found_, own, lane_);
    const auto is_near = [&](const Order::value_type& one) {
      return IsNear(summary_, bits, Lane(expected(), one.second, lane_));
    };
    const auto middle = std::ranges::lower_bound(by_lane_, SortKey(summary_.type, bits), {},
                                                 &Order::value_type::first);
    return {std::partition_point(by_lane_.begin(), middle, std::not_fn(is_near)),
            std::partition_point(middle, by_lane_.end(), is_near)};
  }

  // It may take another's partner if that one finds a new one, and so on: an augmenting path.
  bool FindPartner(uint32_t start) {
    struct Step {
      uint32_t own;
      uint32_t gives_up;
      size_t before;
    };
    std::vector<Step> steps = {{start, kNone, 0}};
    for (size_t at = 0; at < steps.size(); ++at) {
      for (const auto& [key, candidate] : Candidates(steps[at].own)) {
        if (reached_from_[candidate] == start || !Fits(steps[at].own, candidate)) continue;
        reached_from_[candidate] = start;
        if (partner_[candidate] != kNone) {
          steps.push_back({partner_[candidate], candidate, at});
          continue;
        }
        for (uint32_t wanted = candidate; wanted != kNone; at = steps[at].before) {
          partner_[wanted] = steps[at].own;
          wanted = steps[at].gives_up;
        }
        return true;
      }
    }
    return false;
  }

  // One that has no partner settles it, and is put first.
  void MatchTheRest() {
    ChooseLane();
    reached_from_.assign(partner_.size(), kNone);
    while (!extra_.empty() && FindPartner(extra_.back())) extra_.pop_back();
    std::ranges::reverse(extra_);
  }

  OutputComparison Errors() const {
    const ArraySpec& truth = summary_.wider ? *summary_.wider : summary_;
    OutputComparison result{"", ErrorSums(summary_)};
    for (size_t wanted = 0; wanted < partner_.size(); ++wanted) {
      for (uint32_t lane = 0; lane < summary_.lanes; ++lane) {
        const double found = NumberIn(summary_.type, Lane(found_, partner_[wanted], lane));
        const double unrounded = NumberIn(
            truth.type,
            BitsIn(truth.learnt->bytes, truth.type, wanted * summary_.stored_lanes() + lane));
        result.errors.Add(found, unrounded);
        if (summary_.wider && result.why_wrong.empty() && IsTooNarrow(summary_, found, unrounded))
          result.why_wrong = Format("an element of {} is {}", summary_.name,
                                    TooNarrowText(summary_, found, unrounded));
      }
    }
    return result;
  }

  std::string Text(const Bytes& bytes, size_t element) const {
    std::vector<std::string> lanes(summary_.lanes);
    for (uint32_t lane = 0; lane < summary_.lanes; ++lane)
      lanes[lane] = ElementText(summary_, Lane(bytes, element, lane));
    return lanes.size() == 1 ? lanes[0] : Format("({})", Join(lanes, ", "));
  }

  const ArraySpec& summary_;
  const Bytes& found_;
  std::vector<uint32_t> partner_;  // Of each expected element.
  std::vector<uint32_t> extra_;    // Those found that have none.
  uint32_t lane_ = 0;
  Order by_lane_;
  std::vector<uint32_t> reached_from_;
};

Bytes FirstExpected(const ArraySpec& output, uint64_t count) {
  Bytes bytes(static_cast<size_t>(count * BytesOf(output.type)));
  InBlocks(output, output.expected)(0, bytes);
  return bytes;
}

}  // namespace

void SortExpected(const ArraySpec& output, ArraySpec& summary) {
  const Bytes expected = FirstExpected(output, summary.count);
  const Order order = ByLane(summary, expected, 0);
  summary.learnt->bytes = InOrder(expected, order);
  if (!output.wider || output.wider->type == output.type) return;
  summary.wider =
      std::make_shared<ArraySpec>(ArraySpec{output.name, summary.count, output.wider->type});
  LearnFromReference(*summary.wider);
  summary.wider->learnt->bytes = InOrder(FirstExpected(*output.wider, summary.count), order);
}

OutputComparison CompareUnordered(const ArraySpec& output, Memory& memory, Poison poison) {
  const ArraySpec& summary = *output.summary;
  Bytes found(summary.learnt->bytes.size());
  memory.Read([&](uint64_t offset, std::span<std::byte> piece) {
    const auto start = static_cast<size_t>(offset);
    if (start < found.size())
      std::memcpy(&found[start], piece.data(), std::min(piece.size(), found.size() - start));
  });
  found = InOrder(found, ByLane(summary, found, 0));
  return Matching(summary, found).Result(output, poison);
}

}  // namespace malibench

#include "kernels/spatter/cases.h"

#include <map>
#include <numeric>

#include "base/error.h"
#include "base/format.h"
#include "base/json.h"
#include "base/lists.h"
#include "kernels/built_in.h"
#include "kernels/spatter/suite.h"
#include "kernels/spatter/writers.h"

namespace malibench {
namespace {

uint32_t Fold(uint64_t sum) { return static_cast<uint32_t>(sum + (sum >> 32)); }

// Which rows and column each work-item takes; see spatter.cl.
struct Layout {
  Layout(const SpatterEntry& entry, const Params& params, uint32_t longest_span)
      : length(static_cast<uint32_t>(entry.length())),
        rows(static_cast<uint32_t>(params.work)),
        lanes(std::max(1U, 256 / length)) {
    constexpr uint64_t kEnoughWorkItems = 1 << 19;
    span = static_cast<uint32_t>(
        std::clamp<uint64_t>(uint64_t{rows} * length / kEnoughWorkItems, 1, longest_span));
    if (params.trial) span = 11;  // Reaches both the unrolled loop and its remainder.
    work_items = static_cast<uint32_t>(DivideUp(rows, uint64_t{lanes} * span) * lanes * length);
  }

  // An output in which each work-item leaves the sum of term(row, column) over its rows.
  Array Sums(const std::string& name, const auto& term) const {
    return Out(name, work_items, [term, *this](uint32_t id) {
      const uint32_t first = id / length / lanes * lanes * span + id / length % lanes;
      const uint32_t end = std::min(rows, first + span * lanes);
      uint64_t sum = 0;
      for (uint32_t row = first; row < end; row += lanes) sum += term(row, id % length);
      return Fold(sum);
    });
  }

  Kernel Launch(const char* name, const std::vector<Argument>& more) const {
    Kernel kernel{BuiltIn("spatter.cl"),
                  name,
                  WorkItems(work_items),
                  {work_items, length, lanes, span, rows}};
    Append(kernel.arguments, more);
    return kernel;
  }

  uint32_t length;
  uint32_t rows;
  uint32_t lanes;
  uint32_t span = 0;
  uint32_t work_items = 0;
};

// Long spans make the sums' own traffic small. Plain stores do best with many short work-items.
constexpr uint32_t kLongSpan = 256;
constexpr uint32_t kShortSpan = 4;

// As in spatter.cl.
constexpr uint32_t kPool = 16;
constexpr uint32_t kLargestGroup = 1024;

// Accesses so far apart are limited by opening DRAM pages, and do best in one strict sweep.
bool IsSparserThan(uint64_t elements_apart, const SparseAccess& access) {
  return access.delta >= elements_apart * access.offsets.size();
}

uint64_t Reach(const SparseAccess& access, uint64_t rows) {
  return std::ranges::max(access.offsets) + access.delta * (rows - 1) + 1;
}

// The harness refuses an array past 2^31 elements, so narrowing loses nothing that is used.
uint32_t Narrow(uint64_t number) { return static_cast<uint32_t>(number); }

Array Offsets(const std::string& name, const SparseAccess& access) {
  const auto offsets = std::make_shared<const std::vector<uint64_t>>(access.offsets);
  return In(name, offsets->size(), [=](uint32_t column) { return Narrow((*offsets)[column]); });
}

Array Source(const SparseAccess& access, uint64_t rows) {
  return In("source", Reach(access, rows), [](uint32_t at) { return SourceElement(at); });
}

// The element that a gather loads for a row and a column.
auto Loads(const SparseAccess& access) {
  return [from = std::make_shared<const SparseAccess>(access)](uint32_t row, uint32_t column) {
    return SourceElement(Narrow(from->offsets[column]) + Narrow(from->delta) * row);
  };
}

Plan GatherPooled(const SparseAccess& from, uint64_t rows) {
  const uint32_t length = Narrow(from.offsets.size());
  const uint64_t loads = rows * length;
  const Array sums = Out("sums", DivideUp(loads, kPool), [=, load = Loads(from)](uint32_t pool) {
    uint32_t sum = 0;
    for (uint32_t id = pool * kPool; id < loads && id / kPool == pool; ++id)
      sum += Fold(load(id / length, id % length)) * (2 * (id % kPool) + 1);
    return sum;
  });
  const auto range = [=](const Configuration& shape) {
    if (shape.Integer(kGroup, 1) < kPool)
      throw Unsupported(Format("the driver allows no work-groups of {}", kPool));
    return WorkItems(loads)(shape);
  };
  return {.steps = {Kernel{BuiltIn("spatter.cl"),
                           "gather_pooled",
                           range,
                           {Narrow(loads), length, ReadAnywhere(Source(from, rows)), Write(sums),
                            Read(Offsets("offsets", from)), Narrow(from.delta)}}}};
}

Plan GatherRows(const SpatterEntry& entry, const Params& params) {
  const SparseAccess& from = entry.from;
  if (IsSparserThan(16, from)) return GatherPooled(from, params.work);
  const Layout layout(entry, params, kLongSpan);
  return {.steps = {layout.Launch(
              "gather_rows",
              {ReadAnywhere(Source(from, layout.rows)), Write(layout.Sums("sums", Loads(from))),
               Read(Offsets("offsets", from)), Narrow(from.delta)})}};
}

Plan ScatterRows(const SpatterEntry& entry, const Params& params) {
  const uint32_t rows = Narrow(params.work);
  SparseAccess from = entry.from;
  uint32_t wrap = rows;
  if (from.offsets.empty()) {
    from = {std::vector<uint64_t>(entry.to.offsets.size()), entry.length()};
    std::iota(from.offsets.begin(), from.offsets.end(), 0);
    wrap = Narrow(std::min<uint64_t>(entry.wrap, rows));
  }
  const auto writers = std::make_shared<const Writers>(from, entry.to, wrap, rows);
  const bool overlap = writers->Overlap();
  const Layout layout(entry, params,
                      overlap                      ? kLongSpan
                      : IsSparserThan(4, entry.to) ? 1
                                                   : kShortSpan);
  const Array source = Source(from, wrap);
  const Array from_offsets = Offsets("source offsets", from);
  const Array to_offsets = Offsets("offsets", entry.to);
  const auto into = [&](const Array& out) {
    return layout.Launch("scatter_rows",
                         {ReadAnywhere(source), Write(out), Read(from_offsets), Narrow(from.delta),
                          wrap, Read(to_offsets), Narrow(entry.to.delta)});
  };
  const Array target =
      Out("target", Reach(entry.to, rows), [=](uint32_t at) { return writers->Expected(at); });
  Plan plan{.steps = {into(target)}};
  if (!overlap) return plan;

  target->check = AnyOf{[=](uint32_t at, uint64_t value) { return writers->Accepts(at, value); }};
  Kernel counting = into(layout.Sums("tally", [=](uint32_t row, uint32_t column) {
    return writers->Value(row, column) + writers->Target(row, column);
  }));
  counting.program = BuiltIn("spatter.cl", "-DCOUNT_ROWS");
  plan.verification.proof = {counting};
  plan.notes = {
      "overlapping writes: any legal writer was accepted, and a counting build ran every row"};
  return plan;
}

std::vector<Coordinate> AxesOf(const SpatterEntry& entry) {
  std::vector<Coordinate> axes;
  for (const SparseAccess* access : {&entry.from, &entry.to}) {
    if (access->offsets.empty()) continue;
    const std::string side = entry.kernel != "gs"    ? ""
                             : access == &entry.from ? "-gather"
                                                     : "-scatter";
    axes.emplace_back("pattern" + side, access->label);
    if (!access->inner_label.empty()) axes.emplace_back("inner", access->inner_label);
    axes.emplace_back("delta" + side, access->delta);
  }
  if (entry.wrap != 1) axes.emplace_back("wrap", entry.wrap);
  axes.emplace_back("count", entry.count);
  return axes;
}

void Describe(const SpatterEntry& entry, Json& json) {
  const SparseAccess& main = entry.from.offsets.empty() ? entry.to : entry.from;
  json.update({{"kernel", entry.kernel},
               {"pattern", main.offsets},
               {"delta", main.delta},
               {"count", entry.count},
               {"wrap", entry.wrap},
               {"bytes", entry.RowBytes() * entry.count}});
  if (!entry.name.empty()) json["entry_name"] = entry.name;
  if (entry.FoldedAt() != 0) json["boundary"] = entry.FoldedAt();
  if (entry.kernel != "gs") return;
  json.update({{"pattern_gather", entry.from.offsets},
               {"delta_gather", entry.from.delta},
               {"pattern_scatter", entry.to.offsets},
               {"delta_scatter", entry.to.delta}});
}

Fit FitRows(const SpatterEntry& entry) {
  constexpr uint64_t kMostAccesses = uint64_t{1} << 32;  // The host repeats each one to check it.
  const uint64_t most = std::min({entry.count, kMostAccesses / entry.length(), kMaxElements / 2});
  return {"rows", entry.count, std::clamp<uint64_t>(16384 / entry.length(), 1, most), most, 0.1};
}

}  // namespace

Family SpatterFamily(const Json& suite) {
  Cases cases;
  std::map<std::string, int> seen;
  for (SpatterEntry& parsed : ParseSuite(suite)) {
    const auto entry = std::make_shared<const SpatterEntry>(std::move(parsed));
    std::vector<Coordinate> axes = AxesOf(*entry);
    const int repeat = ++seen[CaseId("spatter", entry->kernel, axes).name()];
    if (repeat > 1) axes.emplace_back("repeat", repeat);
    const auto make = [=](const Params& params) {
      Plan plan = (entry->to.offsets.empty() ? GatherRows : ScatterRows)(*entry, params);
      plan.useful_bytes = entry->RowBytes() * params.work;
      if (entry->FoldedAt() != 0) {
        plan.notes.push_back(
            Format("its indices were folded modulo Spatter's boundary of {}", entry->FoldedAt()));
      }
      return plan;
    };
    cases.push_back({.id = {"spatter", entry->kernel, axes},
                     .plan = make,
                     .preset = Preset::kQuick,
                     .space = Shapes({.groups = {64, 128, 256, 512, kLargestGroup}}),
                     .fit = FitRows(*entry),
                     .describe = [=](Json& json) { Describe(*entry, json); }});
  }
  LabelledCases patterns;
  for (const Case& bench_case : cases) patterns.emplace_back(bench_case.name(), bench_case.id);
  return {cases,
          {{.asks = "Which of my patterns is the slowest?",
            .subject = patterns,
            .kind = Question::kExtremes,
            .if_slower = "The slowest pattern, {subject}, is {than} the fastest, {against}."}},
          {Bars("Spatter patterns", cases)}};
}

}  // namespace malibench

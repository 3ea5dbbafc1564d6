// What does running on part of an array cost? Everything outside the domain must keep its poison.
#include "kernels/domain/domain.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "kernels/built_in.h"

namespace malibench::domain {
namespace {

enum class Method : uint8_t { kKernel, kRect, kNeighbour };

using Locate = std::function<Rectangle(const Grid&)>;

Rectangle Whole(const Grid& grid) { return {0, 0, grid.columns, grid.rows}; }
Rectangle FirstRow(const Grid& grid) { return {0, 0, grid.columns, 1}; }
Rectangle FirstColumn(const Grid& grid) { return {0, 0, 1, grid.rows}; }
Rectangle Tile(const Grid& grid) {
  return {grid.columns / 4, grid.rows / 4, (grid.columns + 1) / 2, (grid.rows + 1) / 2};
}

Plan CopyArea(const Params& params, const Locate& locate, Method method) {
  const Grid grid = params.Cells();
  Rectangle area = locate(grid);
  if (area.x + area.width > grid.columns || area.y + area.height > grid.rows) {
    if (!params.trial) {
      throw InputError(Format(
          "the domain of {}x{} at {},{} does not lie within the grid of {}x{}. Choose a smaller "
          "one, or a larger --size.",
          area.width, area.height, area.x, area.y, grid.columns, grid.rows));
    }
    area = Tile(grid);
  }
  const uint32_t shift = method == Method::kNeighbour ? 1 : 0;
  const Array in = In("in", grid.elements(), Noise{});
  const Array out = Out("out", grid.elements(), [=](uint32_t i) {
    const bool inside =
        i % grid.pitch - area.x < area.width && i / grid.pitch - area.y < area.height;
    return inside ? Noise{}(i + shift) : kPoison<uint32_t>;
  });
  const Kernel kernel{BuiltIn("domain.cl"),
                      shift == 0 ? "copy_area" : "from_neighbour",
                      Area(area),
                      {ReadAnywhere(in), Write(out), grid.pitch, area.x, area.y,
                       area.x + area.width, area.y + area.height}};
  return {.steps = {method == Method::kRect ? Step(DriverCopyRect{in, out, grid, area}) : kernel},
          .useful_bytes = uint64_t{8} * area.width * area.height};
}

auto Planner(const Locate& locate, Method method) {
  return [=](const Params& params) { return CopyArea(params, locate, method); };
}

constexpr const char* kChartTitle = "Parts of an array";

CaseId By(const char* way, const std::string& area) { return {"domain", way, {{"area", area}}}; }

void AddArea(Cases& cases, const std::string& area, const Locate& locate, Preset by_kernel,
             Preset by_driver) {
  const Space space = area == "column" ? AnyGroup()
                      : area == "row"  ? AnyShape()
                                       : WithSquareGroups(AnyShape());
  cases.push_back(
      {By("kernel", area), Planner(locate, Method::kKernel), by_kernel, kMedium, space});
  cases.push_back({By("rect", area), Planner(locate, Method::kRect), by_driver, kMedium, Shapes(),
                   By("kernel", area)});
}

}  // namespace

Family Declare() {
  Cases cases;
  AddArea(cases, "whole", Whole, Preset::kQuick, Preset::kFull);
  AddArea(cases, "tile", Tile, Preset::kQuick, Preset::kQuick);
  AddArea(cases, "row", FirstRow, Preset::kFull, Preset::kFull);
  AddArea(cases, "column", FirstColumn, Preset::kQuick, Preset::kFull);
  cases.push_back({By("neighbour", "column"), Planner(FirstColumn, Method::kNeighbour),
                   Preset::kFull, kMedium, AnyGroup(), By("kernel", "column")});
  return {cases,
          {{.asks = "I need only the first column: what does running on just that save?",
            .subject = {{"Copying only the first column", By("kernel", "column")}},
            .against = {{"copying the whole array", By("kernel", "whole")}},
            .if_faster = "{subject} finishes {faster} sooner than {against}[, with a global offset "
                         "of {subject.global_offset} and a global size of {subject.global_size}].",
            .by_time = true},
           {.asks = "Should the driver or a kernel copy a tile of an array?",
            .subject = {{"On a tile, clEnqueueCopyBufferRect", By("rect", "tile")}},
            .against = {{"a kernel", By("kernel", "tile")}}}},
          {Bars(kChartTitle, cases)}};
}

Family DeclareOwn(const std::string& domain) {
  std::vector<uint32_t> numbers;
  const std::vector<std::string> parts = Split(domain, ',');
  for (const std::string& part : parts) {
    const auto number = ParseCount(part);
    if (number && *number < kMaxElements) numbers.push_back(static_cast<uint32_t>(*number));
  }
  if (parts.size() != 4 || numbers.size() != 4) {
    throw InputError(
        Format("'{}' is not a domain. Write X,Y,WIDTH,HEIGHT in whole cells, like 8,8,640,480.",
               Excerpt(domain)));
  }
  const Rectangle area{numbers[0], numbers[1], numbers[2], numbers[3]};
  if (area.width == 0 || area.height == 0) {
    throw InputError(Format("the domain '{}' is empty. Give it a width and a height.", domain));
  }
  Cases cases;
  AddArea(
      cases, Format("{}x{}-at-{}-{}", area.width, area.height, area.x, area.y),
      [=](const Grid&) { return area; }, Preset::kQuick, Preset::kQuick);
  return {.cases = cases, .charts = {Bars(kChartTitle, cases)}};
}

}  // namespace malibench::domain

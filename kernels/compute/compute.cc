// How fast is arithmetic, by type and by vector width, when memory plays no part?
#include "kernels/compute/compute.h"

#include <cmath>

#include "base/format.h"
#include "kernels/compute/chains.h"
#include "kernels/stepped/stepped.h"

namespace malibench::compute {
namespace {

CaseId AtWidth(const std::string& type, uint32_t width) {
  return {"compute", "mad", {{"type", type}, {"width", width}}};
}
CaseId Dot(const char* via) { return {"compute", "dot8", {{"via", via}}}; }
CaseId Call(const char* name) { return {"compute", "function", {{"name", name}}}; }

// Two chains spare a small register file, and eight hide a long pipeline. `tune` tries the rest.
Space Chains(const std::vector<uint32_t>& widths, const std::vector<uint32_t>& chains = {2, 8}) {
  Space space = Shapes({widths, chains});
  for (const Configuration& shape : Shapes({widths, {1, 2, 4, 8}, {64, 256}}).All()) {
    if (!space.Holds(shape)) space.extras.push_back(shape);
  }
  return space;
}

Case Running(const CaseId& id, const Chain& chain, const Space& space,
             const std::string& extension = "") {
  Case bench_case{.id = id, .plan = chain.plan, .space = space, .fit = chain.fit};
  bench_case.is_likely_to_win = [](const DeviceInfo& device, const Configuration& shape) {
    return !IsDesktopGpu(device) ||
           shape.Integer(kItems, 1) == (shape.Integer(kWidth, 1) < 4 ? 8 : 2);
  };
  // Such a shape could not win there, and Panfrost's compiler takes minutes to spill it.
  bench_case.overflows = [](const DeviceInfo& device, const Configuration& shape) {
    return device.type == DeviceType::kGpu && !IsDesktopGpu(device) &&
           shape.Integer(kWidth, 1) * shape.Integer(kItems, 1) > 32;
  };
  if (!extension.empty()) bench_case.needs = NeedsExtension(extension);
  return bench_case;
}

void AddType(Family& family, const std::string& name, Element type,
             const std::string& extension = "") {
  const Chain chain = MultiplyAdds(type, name);
  Trait peak{Trait::kPeak, name, {{Mad(name), 0}}};
  Cases cases = {Running(Mad(name), chain, Chains(EveryStep().widths), extension)};
  cases[0].preset = QuickIf(name == "float" || name == "half");
  LabelledCases widths;
  for (const uint32_t width : EveryStep().widths) {
    cases.push_back(Running(AtWidth(name, width), chain, Chains({width}), extension));
    peak.points.emplace_back(AtWidth(name, width), width);
    widths.emplace_back(width == 1 ? name : Format("{}{}", name, width), AtWidth(name, width));
  }
  for (Case& bench_case : cases) {
    bench_case.same_plan_as = Mad(name);
    family.cases.push_back(bench_case);
  }
  family.traits.push_back(peak);
  if (name != "float" && name != "half" && name != "int") return;
  family.questions.push_back(
      {.asks = Format("Which vector width suits {} arithmetic?", name),
       .subject = LabelledCases(widths.begin() + 1, widths.end()),
       .against = {widths[0]},
       .says = "The best vector of " + name + "s, {subject}, is {than} scalar code.",
       .if_same =
           "No vector of " + name + "s is faster than scalar code, so the width does not matter.",
       .in_portrait = name != "half"});
}

void AddDotProducts(Family& family) {
  const Space space = Chains({1});
  family.cases.push_back(Running(Dot("plain"), DotProducts("PLAIN_DOT -DOPERATIONS=16"), space));
  family.cases.push_back(
      Running(Dot("khronos"), DotProducts("KHRONOS_DOT"), space, "cl_khr_integer_dot_product"));
  family.cases.push_back(
      Running(Dot("arm"), DotProducts("ARM_DOT"), space, "cl_arm_integer_dot_product_int8"));
  family.traits.push_back({Trait::kPeak, "dot8", {{Dot("khronos"), 0}, {Dot("arm"), 0}}});
  family.questions.push_back(
      {.asks = "Does an extension speed up 8-bit dot products?",
       .subject = {{"An 8-bit dot product by Khronos's extension", Dot("khronos")},
                   {"An 8-bit dot product by Arm's extension", Dot("arm")}},
       .against = {{"one written out", Dot("plain")}}});
}

void AddFunctions(Family& family) {
  // OpenCL leaves a native function's error to the driver. This is its limit for the half_ ones.
  constexpr uint32_t kNative = 8192;
  const auto divide = [](double x) { return kNumerator / x; };
  const auto root = [](double x) { return std::sqrt(x); };
  const std::vector<Function> functions = {
      {"divide", "DIVIDE", divide, 1, 3, 3},
      {"sqrt", "sqrt", root, 1, 3, 4},
      {"native_divide", "NATIVE_DIVIDE", divide, 1, kNative, kNative},
      {"native_recip", "native_recip", [](double x) { return 1 / x; }, 1, kNative, kNative},
      {"native_sqrt", "native_sqrt", root, 1, kNative, kNative},
      {"native_rsqrt", "native_rsqrt", [](double x) { return 1 / std::sqrt(x); }, 1, kNative,
       kNative},
      {"native_exp", "native_exp", [](double x) { return std::exp(x); }, 1, kNative, kNative},
      {"native_log", "native_log", [](double x) { return std::log(x); }, 4, kNative, kNative},
      {"native_sin", "native_sin", [](double x) { return std::sin(x); }, 1, kNative, kNative},
      {"native_cos", "native_cos", [](double x) { return std::cos(x); }, 0.5, kNative, kNative}};
  LabelledCases bars;
  for (const Function& function : functions) {
    family.cases.push_back(Running(Call(function.name), Calls(function), Chains({4, 16}, {1, 2})));
    family.cases.back().is_likely_to_win = [](const DeviceInfo& device,
                                              const Configuration& shape) {
      return !IsDesktopGpu(device) || shape == Shape(16, 2, kTeam);
    };
    if (&function != functions.data()) family.cases.back().baseline = Call("divide");
    bars.emplace_back(function.name, Call(function.name));
  }
  family.questions.push_back({.asks = "Is native_divide faster than a division?",
                              .subject = {{"native_divide", Call("native_divide")}},
                              .against = {{"a division", Call("divide")}}});
  family.questions.push_back({.asks = "Is native_sqrt faster than sqrt?",
                              .subject = {{"native_sqrt", Call("native_sqrt")}},
                              .against = {{"sqrt", Call("sqrt")}}});
  family.charts.push_back({"Division, roots and native functions", "Shorter is better.", bars,
                           Chart::kSlowdown, "a division"});
}

}  // namespace

Family Declare() {
  Family family;
  AddType(family, "float", Element::kFloat);
  AddType(family, "half", Element::kHalf, "cl_khr_fp16");
  AddType(family, "double", Element::kDouble, "cl_khr_fp64");
  AddType(family, "int", Element::kUint);
  AddType(family, "short", Element::kUshort);
  AddType(family, "char", Element::kUchar);
  family.questions.push_back({.asks = "Does half precision pay?",
                              .subject = {{"Arithmetic in half precision", Mad("half")}},
                              .against = {{"in float", Mad("float")}},
                              .in_portrait = true});
  AddDotProducts(family);
  AddFunctions(family);
  return family;
}

}  // namespace malibench::compute

#include "manifest/names.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"

namespace malibench::manifest {
namespace {

constexpr size_t kMaxParameters = 64;
constexpr size_t kMaxValues = 1024;

Expression Parsed(const Entry& entry) {
  if (entry.kind == Entry::kNumber || entry.kind == Entry::kFlag) return Expression(entry.number);
  if (entry.kind != Entry::kText)
    entry.Refuse(Format("'{}' must be a number, or an expression in quotes.", entry.key));
  try {
    return Expression(entry.text);
  } catch (const InputError& error) {
    entry.Refuse(Format("cannot read \"{}\": {}.", Excerpt(entry.text), error.what()));
  }
}

Value ParameterValue(const Entry& entry) {
  if (entry.kind == Entry::kText) {
    const auto is_plain = [](char c) {
      return std::isalnum(static_cast<unsigned char>(c)) != 0 || Contains("_.+-", {&c, 1});
    };
    if (entry.text.empty() || entry.text.size() > 64 || !std::ranges::all_of(entry.text, is_plain))
      entry.Refuse(
          Format("\"{}\" cannot be a value of {}. Use a number, or one word such as \"float4\".",
                 Excerpt(entry.text), entry.key));
    return entry.text;
  }
  if (entry.kind == Entry::kList || entry.kind == Entry::kTable ||
      !std::isfinite(entry.number.real))
    entry.Refuse(
        Format("the values of {} must be finite numbers or words, such as [1, 2, 4].", entry.key));
  return entry.number.is_real ? Value(entry.number.real) : Value(entry.number.whole);
}

}  // namespace

bool IsWord(const Value& value) { return std::holds_alternative<std::string>(value); }

std::vector<Configuration> CombinationsOf(const std::vector<Axis>& axes,
                                          const std::vector<std::string>& parameters, size_t most,
                                          const Entry& entry) {
  const Space space{Filtered(axes, [&](const Axis& axis) { return Has(parameters, axis.name); })};
  if (space.Combinations() > static_cast<double>(most))
    entry.Refuse(Format("the values of {} make more than the limit of {} variants. Give fewer.",
                        Join(Mapped(space.axes, &Axis::name), ", "), most));
  return space.All();
}

Names::Names(const Entry& manifest, const Problem& problem, const Sets& sets)
    : repeats_(manifest.Find("repeat") != nullptr) {
  if (!problem.label.empty()) coordinates_.emplace_back("problem", problem.label);
  AddSizes(problem);
  if (const Entry* parameters = manifest.Find("parameters")) {
    for (const Entry& parameter : parameters->Fields()) AddParameter(parameter, sets);
  }
}

std::map<std::string, double> Names::Sizes() const {
  std::map<std::string, double> sizes;
  for (const auto& [name, value] : sizes_) {
    if (std::isfinite(value.AsReal())) sizes[name] = value.AsReal();
  }
  return sizes;
}

void Names::CheckNew(const Entry& entry) const {
  if (!IsIdentifier(entry.key) || entry.key == "i")
    entry.Refuse(
        Format("'{}' cannot be a name. Use letters, digits and _, and leave i for the index.",
               Excerpt(entry.key)));
  for (const char* key :
       {"source", "kernel", "options", "global", "local", "offset", "require", "bytes", "flops"}) {
    if (entry.key == key)
      entry.Refuse(Format(
          "'{}' belongs above the first [table]. Move it there, or give this another name.", key));
  }
  if (sizes_.contains(entry.key))
    entry.Refuse(Format("{} is both a size and a parameter. Keep one.", entry.key));
  if (axes_.size() == kMaxParameters)
    entry.Refuse(Format("the limit is {} parameters.", kMaxParameters));
}

// A problem's row and [sizes] may each use the other's, so a size waits for those that it needs.
void Names::AddSizes(const Problem& problem) {
  std::vector<Entry> waiting = Mapped(problem.sizes, &Problem::Size::value);
  for (const Entry& size : waiting) CheckNew(size);
  while (!waiting.empty()) {
    auto next = std::ranges::find_if(waiting, [&](const Entry& size) {
      return std::ranges::none_of(Parsed(size).names(), [&](const Name& name) {
        return Has(waiting, name.text, &Entry::key);
      });
    });
    if (next == waiting.end()) next = waiting.begin();
    const Number value = OfSizes(*next).At();
    sizes_[next->key] = value;
    waiting.erase(next);
  }
  for (const auto& [value, in_name] : problem.sizes) {
    if (in_name) coordinates_.emplace_back(value.key, sizes_[value.key].Text());
  }
}

void Names::AddParameter(const Entry& parameter, const Sets& sets) {
  CheckNew(parameter);
  const std::vector<Entry> items = parameter.Items();
  if (items.empty() || items.size() > kMaxValues)
    parameter.Refuse(
        Format("{} must have from 1 to {} values, such as [1, 2, 4].", parameter.key, kMaxValues));
  Axis axis{parameter.key};
  for (const Entry& item : items) {
    const Value value = ParameterValue(item);
    AddOnce(axis.values, value);
  }
  Axis& whole = whole_axes_.emplace_back(axis);
  if (const auto set = sets.find(axis.name); set != sets.end()) {
    const bool has_words = std::ranges::any_of(std::exchange(axis.values, {}), IsWord);
    for (Entry& given : SetValues(axis.name, set->second)) {
      if (!has_words) {
        given.number = OfSizes(given).At();
        given.kind = Entry::kNumber;
      }
      AddOnce(axis.values, ParameterValue(given));
      AddOnce(whole.values, ParameterValue(given));
      if (axis.values.size() > kMaxValues)
        given.Refuse(Format("the limit is {} values.", kMaxValues));
    }
    coordinates_.emplace_back(axis.name, Join(Mapped(axis.values, ValueText), ","));
  }
  axes_.push_back(axis);
}

const Axis* Names::AxisNamed(const std::string& name) const {
  return FindBy(whole_axes_, name, &Axis::name);
}

std::vector<std::string> Names::All() const {
  std::vector<std::string> names = Mapped(sizes_, [](const auto& size) { return size.first; });
  Append(names, Mapped(axes_, &Axis::name));
  return names;
}

void Names::CheckUse(const Entry& entry, const Name& name, const Axis& axis, Scope scope) const {
  if (scope < (name.kind == Name::kValue ? kParameters : kWords))
    entry.Refuse(
        Format("'{}' cannot use the parameter {}: every configuration must do the same work on the "
               "same data. Use a size{}.",
               entry.key, axis.name, entry.key == "count" ? ", or make it scratch = true" : ""));
  if (name.kind == Name::kValue && std::ranges::any_of(axis.values, IsWord))
    entry.Refuse(
        Format("{0} has words for values, so an expression can only test it, as in {0} == "
               "'{1}'. Or give it numbers.",
               axis.name, ValueText(*std::ranges::find_if(axis.values, IsWord))));
  const std::vector<std::string> words = Mapped(axis.values, ValueText);
  if (name.kind == Name::kIsWord &&
      (!Has(words, name.word) || !std::ranges::all_of(axis.values, IsWord)))
    entry.Refuse(
        Format("{} is compared with '{}', so its values must be words, and that one of "
               "them. They are {}.",
               axis.name, Excerpt(name.word), Excerpt(Join(words, ", "), 200)));
  if (name.kind == Name::kSizeOf &&
      !std::ranges::all_of(words, [](const std::string& word) { return !!DataTypeNamed(word); }))
    entry.Refuse(Format("sizeof({0}) needs each value of {0} to be a type.", axis.name));
  used_.insert(axis.name);
}

Formula Names::Bind(const Entry& entry, Scope scope, const Arrays* arrays) const {
  Formula formula(entry, Parsed(entry));
  for (const Name& name : formula.expression_.names()) {
    const size_t slot = formula.values_.size();
    const bool is_size = sizes_.contains(name.text);
    formula.values_.push_back(is_size ? sizes_.at(name.text) : Number());
    if (const Axis* axis = AxisNamed(name.text)) {
      CheckUse(entry, name, *axis, scope);
      formula.parameter_slots_.push_back(slot);
    } else if (name.kind != Name::kValue) {
      entry.Refuse(Format("{} is not a parameter whose values are words.", Excerpt(name.text)));
    } else if (name.text == "i" && arrays != nullptr) {
      formula.index_slot_ = slot;
    } else if (name.text == "step" && !is_size) {
      if (scope != kSteps || !repeats_)
        entry.Refuse(
            "'step' counts the repeats of a manifest that has 'repeat', and only a scalar's "
            "value, a range and 'when' can use it.");
      formula.step_slot_ = slot;
    } else if (!is_size) {
      entry.Refuse(Format("'{}' is not known here.{} Define it under [sizes]{}.",
                          Excerpt(name.text), DidYouMean(name.text, All()),
                          scope >= kParameters ? " or [parameters]" : ""));
    }
  }
  for (const std::string& name : formula.expression_.arrays()) {
    if (arrays == nullptr || !arrays->contains(name))
      entry.Refuse(
          Format("'{}' cannot be indexed here. Only 'expect', 'written' and 'fill' can read an "
                 "array that has "
                 "data beforehand, which for 'fill' must be an earlier one; and 'length' can read "
                 "an output.",
                 Excerpt(name)));
    formula.arrays_.push_back(arrays->at(name));
  }
  return formula;
}

Template Names::TemplateOf(const Entry& entry) const {
  std::vector<std::string> parameters;
  std::vector<std::function<std::string(const Configuration&)>> parts;
  for (std::string_view rest = entry.Text(); !rest.empty();) {
    const size_t open = std::min(rest.find('{'), rest.size());
    parts.emplace_back(
        [text = std::string(rest.substr(0, open))](const Configuration&) { return text; });
    if (open == rest.size()) break;
    if (rest.substr(open).starts_with("{{")) {
      parts.emplace_back([](const Configuration&) { return "{"; });
      rest.remove_prefix(open + 2);
      continue;
    }
    const size_t close = rest.find('}', open);
    if (close == std::string::npos)
      entry.Refuse(Format("a {{ in '{}' is never closed. Add its }}.", entry.key));
    Entry inner = entry;
    inner.text = Trim(rest.substr(open + 1, close - open - 1));
    if (AxisNamed(inner.text) != nullptr) {
      parameters.push_back(*used_.insert(inner.text).first);
      parts.emplace_back([name = inner.text](const Configuration& config) {
        return ValueText(config.values.at(name));
      });
    } else {
      const Formula formula = OfParameters(inner);
      Append(parameters, formula.Parameters());
      parts.emplace_back(
          [formula](const Configuration& config) { return formula.At(config).Text(); });
    }
    rest.remove_prefix(close + 1);
  }
  const auto at = [parts](const Configuration& config) {
    std::string text;
    for (const auto& part : parts) text += part(config);
    return text;
  };
  return {at, parameters};
}

}  // namespace malibench::manifest

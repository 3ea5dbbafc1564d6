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
constexpr size_t kMaxSizes = 256;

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

// A value that --set gives.
Entry SetEntry(const std::string& name, const std::string& text) {
  return {.kind = Entry::kText, .key = name, .where = "--set " + name, .text = text};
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

bool IsWord(const Value& value) { return std::holds_alternative<std::string>(value); }

}  // namespace

Number Formula::At(const Configuration& config, int64_t index) const {
  // An array's formula runs once for each element, so it must not allocate.
  thread_local std::vector<std::vector<Number>> spare;
  std::vector<Number> values;
  if (!spare.empty()) {
    values = std::move(spare.back());
    spare.pop_back();
  }
  values = values_;
  if (index_slot_) values[*index_slot_] = Number::Whole(index);
  for (const size_t slot : parameter_slots_) {
    const Value& value = config.values.at(expression_.names()[slot]);
    const auto* real = std::get_if<double>(&value);
    values[slot] = real != nullptr ? Number::Real(*real) : Number::Whole(std::get<int64_t>(value));
  }
  try {
    const Number result = expression_.Evaluate(values, arrays_);
    spare.push_back(std::move(values));
    return result;
  } catch (const InputError& error) {
    const std::string when = index_slot_                ? Format(" at i = {}", index)
                             : parameter_slots_.empty() ? ""
                                                        : " with " + config.Text();
    entry_->Refuse(Format("\"{}\" has no value{}: {}.", Excerpt(entry_->text), when, error.what()));
  }
}

uint64_t Formula::CountAt(const Configuration& config, uint64_t least) const {
  constexpr double kLargest = 0x1p62;
  const Number number = At(config);
  const double value = number.AsReal();
  if (value < static_cast<double>(least) || value > kLargest || value != std::floor(value)) {
    entry_->Refuse(Format("'{}' comes to {}{}, and must be a whole number from {} to 2^62.",
                          entry_->key, number.Text(),
                          parameter_slots_.empty() ? "" : " with " + config.Text(), least));
  }
  return number.is_real ? static_cast<uint64_t>(value) : static_cast<uint64_t>(number.whole);
}

std::vector<std::string> Formula::Parameters() const {
  return Mapped(parameter_slots_, [&](size_t slot) { return expression_.names()[slot]; });
}

Names::Names(const Entry& manifest, const std::map<std::string, std::string>& sets) : sets_(sets) {
  if (const Entry* sizes = manifest.Find("sizes")) {
    for (const Entry& size : sizes->Fields()) AddSize(size);
  }
  if (const Entry* parameters = manifest.Find("parameters")) {
    for (const Entry& parameter : parameters->Fields()) AddParameter(parameter);
  }
  for (const auto& [name, text] : sets) {
    if (sizes_.contains(name) || AxisNamed(name) != nullptr) continue;
    throw InputError(
        Format("--set {0}: the manifest has no size or parameter '{0}'.{1} It has {2}.",
               Excerpt(name), DidYouMean(name, All()), All().empty() ? "none" : Join(All(), ", ")));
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
  if (sizes_.size() > kMaxSizes || axes_.size() == kMaxParameters)
    entry.Refuse(Format("the limits are {} sizes and {} parameters.", kMaxSizes, kMaxParameters));
}

void Names::AddSize(const Entry& size) {
  CheckNew(size);
  Number value = OfSizes(size).At();
  if (const auto set = sets_.find(size.key); set != sets_.end()) {
    value = OfSizes(SetEntry(size.key, set->second)).At();
    changes_.emplace_back(size.key, value.Text());
  }
  sizes_[size.key] = value;
}

void Names::AddParameter(const Entry& parameter) {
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
  if (const auto set = sets_.find(axis.name); set != sets_.end()) {
    Entry pinned = SetEntry(axis.name, set->second);
    if (std::ranges::none_of(axis.values, IsWord)) {
      pinned.number = OfSizes(pinned).At();
      pinned.kind = Entry::kNumber;
    }
    axis.values = {ParameterValue(pinned)};
    changes_.emplace_back(axis.name, ValueText(axis.values[0]));
  }
  axes_.push_back(axis);
}

const Axis* Names::AxisNamed(const std::string& name) const {
  return FindBy(axes_, name, &Axis::name);
}

std::vector<std::string> Names::All() const {
  std::vector<std::string> names = Mapped(sizes_, [](const auto& size) { return size.first; });
  Append(names, Mapped(axes_, &Axis::name));
  return names;
}

Formula Names::Bind(const Entry& entry, bool parameters, const Arrays* arrays) const {
  Formula formula(entry, Parsed(entry));
  for (const std::string& name : formula.expression_.names()) {
    const size_t slot = formula.values_.size();
    formula.values_.push_back(sizes_.contains(name) ? sizes_.at(name) : Number());
    if (name == "i" && arrays != nullptr) {
      formula.index_slot_ = slot;
    } else if (const Axis* axis = AxisNamed(name)) {
      if (!parameters)
        entry.Refuse(
            Format("'{}' cannot use the parameter {}: every configuration must do the same work on "
                   "the same data. Use a size.",
                   entry.key, name));
      if (std::ranges::any_of(axis->values, IsWord))
        entry.Refuse(Format(
            "{} has words for values, so an expression cannot use it. Give it numbers.", name));
      formula.parameter_slots_.push_back(slot);
    } else if (!sizes_.contains(name)) {
      entry.Refuse(Format("'{}' is not known here.{} Define it under [sizes]{}.", Excerpt(name),
                          DidYouMean(name, All()), parameters ? " or [parameters]" : ""));
    }
  }
  for (const std::string& name : formula.expression_.arrays()) {
    if (arrays == nullptr || !arrays->contains(name))
      entry.Refuse(
          Format("'{}' cannot be indexed here. Only 'expect' and 'written' can read an array, and "
                 "only one that has data beforehand.",
                 Excerpt(name)));
    formula.arrays_.push_back(arrays->at(name));
  }
  return formula;
}

std::function<std::string(const Configuration&)> Names::Template(const Entry& entry) const {
  std::vector<std::function<std::string(const Configuration&)>> parts;
  for (std::string_view rest = entry.Text(); !rest.empty();) {
    const size_t open = std::min(rest.find('{'), rest.size());
    parts.emplace_back(
        [text = std::string(rest.substr(0, open))](const Configuration&) { return text; });
    if (open == rest.size()) break;
    const size_t close = rest.find('}', open);
    if (close == std::string::npos)
      entry.Refuse(Format("a {{ in '{}' is never closed. Add its }}.", entry.key));
    Entry inner = entry;
    inner.text = Trim(rest.substr(open + 1, close - open - 1));
    if (AxisNamed(inner.text) != nullptr) {
      parts.emplace_back([name = inner.text](const Configuration& config) {
        return ValueText(config.values.at(name));
      });
    } else {
      parts.emplace_back([formula = OfParameters(inner)](const Configuration& config) {
        return formula.At(config).Text();
      });
    }
    rest.remove_prefix(close + 1);
  }
  return [parts](const Configuration& config) {
    std::string text;
    for (const auto& part : parts) text += part(config);
    return text;
  };
}

}  // namespace malibench::manifest

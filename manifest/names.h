// A manifest's sizes and parameters, and the formulas that use them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kernels/plan/space.h"
#include "manifest/expression/expression.h"
#include "manifest/table.h"

namespace malibench::manifest {

// An expression whose names are known. Its errors point at its line.
class Formula {
 public:
  // `index` is the value of i.
  Number At(const Configuration& config = {}, int64_t index = 0) const;
  // Refuses anything but a whole number of at least `least`.
  uint64_t CountAt(const Configuration& config, uint64_t least = 1) const;

  const Entry& entry() const { return *entry_; }
  // The parameters that it uses.
  std::vector<std::string> Parameters() const;

 private:
  friend class Names;
  Formula(const Entry& entry, Expression expression)
      : entry_(std::make_shared<Entry>(entry)), expression_(std::move(expression)) {}

  std::shared_ptr<const Entry> entry_;
  Expression expression_;
  std::vector<Number> values_;
  std::vector<size_t> parameter_slots_;
  std::optional<size_t> index_slot_;
  std::vector<Indexable> arrays_;
};

using Arrays = std::map<std::string, Indexable>;

class Names {
 public:
  // `sets` replace sizes and pin parameters.
  Names(const Entry& manifest, const std::map<std::string, std::string>& sets);

  const std::vector<Axis>& axes() const { return axes_; }
  std::map<std::string, double> Sizes() const;
  // What --set has changed, as it shows in the case's name.
  const std::vector<std::pair<std::string, std::string>>& changes() const { return changes_; }

  Formula OfSizes(const Entry& entry) const { return Bind(entry, false, nullptr); }
  Formula OfParameters(const Entry& entry) const { return Bind(entry, true, nullptr); }
  // Of the sizes, the index i and these arrays.
  Formula OfIndex(const Entry& entry, const Arrays& arrays) const {
    return Bind(entry, false, &arrays);
  }

  // Text in which braces hold an expression, or the name of a parameter.
  std::function<std::string(const Configuration&)> Template(const Entry& entry) const;

 private:
  void AddSize(const Entry& size);
  void AddParameter(const Entry& parameter);
  void CheckNew(const Entry& entry) const;
  const Axis* AxisNamed(const std::string& name) const;
  std::vector<std::string> All() const;
  Formula Bind(const Entry& entry, bool parameters, const Arrays* arrays) const;

  std::map<std::string, std::string> sets_;
  std::map<std::string, Number> sizes_;
  std::vector<Axis> axes_;
  std::vector<std::pair<std::string, std::string>> changes_;
};

}  // namespace malibench::manifest

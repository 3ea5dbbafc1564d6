#include "manifest/expression/expression.h"

#include "base/error.h"
#include "base/format.h"

namespace malibench::manifest {

// NOLINTBEGIN(misc-no-recursion): an expression's length limits the depth.
class Expression::Evaluator {
 public:
  Evaluator(const std::vector<Node>& nodes, std::span<const Number> values,
            std::span<const Indexable> arrays)
      : nodes_(nodes), values_(values), arrays_(arrays) {}

  Number ValueOf(size_t place) const {
    const Node& node = nodes_[place];
    const auto operand = [&](size_t i) { return ValueOf(node.operands[i]); };
    switch (node.kind) {
      case Node::kConstant:
        return node.constant;
      case Node::kName:
        return values_[node.slot];
      case Node::kElement:
        return ElementAt(arrays_[node.slot], operand(0));
      case Node::kCast:
        return NumberOfBits(BitsOf(operand(0), node.type), node.type);
      case Node::kChoice: {
        const Number chosen = operand(operand(0).IsTrue() ? 1 : 2);
        return chosen.is_real || !GivesReal(place) ? chosen : Number::Real(chosen.AsReal());
      }
      case Node::kOperation:
        break;
    }
    const Operation& operation = *node.operation;
    const Number first = operand(0);
    if (operation.apply != nullptr)
      return operation.apply(first, operation.operands > 1 ? operand(1) : Number());
    const bool settled = first.IsTrue() == (operation.name == "||");
    return Number::Whole((settled ? first : operand(1)).IsTrue() ? 1 : 0);
  }

 private:
  static Number ElementAt(const Indexable& array, Number index) {
    if (index.is_real) throw InputError(Format("the index {} is not an integer", index.Text()));
    return array.at(index.whole);
  }

  // As in C, a choice is real if either side is, and the side that is not taken is not evaluated.
  bool GivesReal(size_t place) const {
    const Node& node = nodes_[place];
    const auto operand = [&](size_t i) { return GivesReal(node.operands[i]); };
    switch (node.kind) {
      case Node::kConstant:
      case Node::kName:
        return ValueOf(place).is_real;
      case Node::kElement:
        return arrays_[node.slot].is_real;
      case Node::kCast:
        return IsReal(node.type);
      case Node::kChoice:
        return operand(1) || operand(2);
      case Node::kOperation:
        break;
    }
    if (node.operation->result != Operation::kAsOperands)
      return node.operation->result == Operation::kReal;
    return operand(0) || (node.operation->operands > 1 && operand(1));
  }

  const std::vector<Node>& nodes_;
  std::span<const Number> values_;
  std::span<const Indexable> arrays_;
};
// NOLINTEND(misc-no-recursion)

Number Expression::Evaluate(std::span<const Number> values,
                            std::span<const Indexable> arrays) const {
  return Evaluator(nodes_, values, arrays).ValueOf(nodes_.size() - 1);
}

}  // namespace malibench::manifest

// An expression of a manifest: C's, on 64-bit integers and doubles. It is data, never run as code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "manifest/expression/operations.h"

namespace malibench::manifest {

inline constexpr size_t kMaxExpressionLength = 4096;
inline constexpr int kMaxExpressionDepth = 64;

// An array that an expression may index.
struct Indexable {
  bool is_real = false;
  std::function<Number(int64_t index)> at;
};

class Expression {
 public:
  // Throws InputError.
  explicit Expression(std::string_view text);
  explicit Expression(Number constant) : nodes_{{.kind = Node::kConstant, .constant = constant}} {}

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<std::string>& arrays() const { return arrays_; }

  // Takes one value for each of names(), and one array for each of arrays(). Throws InputError.
  Number Evaluate(std::span<const Number> values, std::span<const Indexable> arrays = {}) const;

 private:
  struct Node {
    enum Kind : uint8_t { kConstant, kName, kElement, kCast, kOperation, kChoice };
    Kind kind = kConstant;
    Number constant;
    size_t slot = 0;  // Of a name or an array.
    Element type = Element::kLong;
    const Operation* operation = nullptr;
    std::array<size_t, 3> operands{};
  };
  class Parser;
  class Evaluator;

  std::vector<Node> nodes_;  // The root is last.
  std::vector<std::string> names_;
  std::vector<std::string> arrays_;
};

bool IsIdentifier(std::string_view text);

}  // namespace malibench::manifest

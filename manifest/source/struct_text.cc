#include "manifest/source/struct_text.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "manifest/source/tokens.h"

namespace malibench::manifest {
namespace {

class StructReader {
 public:
  explicit StructReader(const std::string& source) : tokens_(TokensOf(source)) {}

  std::vector<StructField> Named(const std::string& type, int depth) {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const size_t open = At(i + 1) == "{" ? i + 1 : i + 2;
      if (tokens_[i] != "struct" || At(open) != "{") continue;
      if (At(PastClose(tokens_, open)) == type || "struct " + At(i + 1) == type)
        return Within(open, depth);
    }
    return {};
  }

 private:
  const std::string& At(size_t place) const { return TokenAt(tokens_, place); }

  std::vector<StructField> Within(size_t open, int depth) {
    constexpr int kDeepest = 16;
    std::vector<StructField> fields;
    const size_t close = PastClose(tokens_, open) - 1;
    for (size_t at = open + 1; at < close && depth < kDeepest && room_ > 0;)
      at = Declaration(at, close, depth, fields);
    return fields;
  }

  uint64_t Length(const std::string& word) const {
    for (size_t i = 0; i < tokens_.size() && !ParseCount(word); ++i) {
      if (tokens_[i] == "define" && At(i + 1) == word) return ParseCount(At(i + 2)).value_or(1);
    }
    return ParseCount(word).value_or(1);
  }

  // One such as "int x, size[2];". Returns the place after it.
  size_t Declaration(size_t at, size_t close, int depth, std::vector<StructField>& fields) {
    std::string type;
    size_t inner = 0;  // The brace of a struct that is declared in place.
    while (at < close && At(at) != ";") {
      const std::string& word = At(at++);
      if (word == "{") {
        inner = at - 1;
        at = PastClose(tokens_, inner);
      } else if (IsAmong(At(at), {"[", ",", ";"})) {
        const bool is_array = At(at) == "[";
        uint64_t count = 1;
        for (; At(at) == "["; at = PastClose(tokens_, at))
          count = std::min(room_, count * std::min(room_, Length(At(at + 1))));
        for (uint64_t k = 0; k < count && room_ > 0; ++k) {
          --room_;
          fields.push_back({type, is_array ? Format("{}[{}]", word, k) : word,
                            inner > 0 ? Within(inner, depth + 1) : Named(type, depth + 1)});
        }
      } else if (!IsAmong(word, {"const", ","})) {
        type += (type.empty() ? "" : " ") + word;
      }
    }
    return at + 1;
  }

  Tokens tokens_;
  uint64_t room_ = 4096;  // No device takes an argument of more fields.
};

}  // namespace

std::vector<StructField> FieldsOf(const std::string& source, const std::string& type) {
  return StructReader(source).Named(type, 0);
}

}  // namespace malibench::manifest

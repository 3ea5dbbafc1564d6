#include "kernels/manifest/table.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

#define TOML_ENABLE_FORMATTERS 0
// The library's own assertions can fail on malformed input, which must only be refused.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include "toml++/toml.h"

namespace malibench::manifest {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
Entry Converted(const toml::node& node, const std::string& key, const std::string& file,
                int depth) {
  constexpr int kDeepest = 8;
  Entry entry{.key = key, .where = Format("{}:{}", file, std::max(1U, node.source().begin.line))};
  if (depth > kDeepest) entry.Refuse("no value of a manifest is nested so deeply.");
  if (const auto* table = node.as_table()) {
    std::vector<std::pair<std::string, const toml::node*>> fields;
    for (const auto& [name, value] : *table) fields.emplace_back(name.str(), &value);
    std::ranges::sort(fields, [](const auto& a, const auto& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    for (const auto& [name, value] : fields)
      entry.children.push_back(Converted(*value, name, file, depth + 1));
  } else if (const auto* list = node.as_array()) {
    entry.kind = Entry::kList;
    for (const toml::node& item : *list)
      entry.children.push_back(Converted(item, key, file, depth + 1));
  } else if (const auto* text = node.as_string()) {
    entry.kind = Entry::kText;
    entry.text = text->get();
  } else if (const auto* flag = node.as_boolean()) {
    entry.kind = Entry::kFlag;
    entry.number = Number::Whole(flag->get() ? 1 : 0);
  } else if (node.is_number()) {
    entry.kind = Entry::kNumber;
    entry.number = node.is_integer() ? Number::Whole(node.as_integer()->get())
                                     : Number::Real(node.as_floating_point()->get());
  } else {
    entry.Refuse(Format("'{}' is a date or a time. Put it in quotes.", Excerpt(key)));
  }
  return entry;
}

}  // namespace

void Entry::Refuse(const std::string& problem) const { throw InputError(where + ": " + problem); }

const std::string& Entry::Text() const {
  if (kind != kText) Refuse(Format("'{}' must be text in quotes.", key));
  return text;
}

bool Entry::Flag() const {
  if (kind != kFlag) Refuse(Format("'{}' must be true or false, with no quotes.", key));
  return number.IsTrue();
}

const std::vector<Entry>& Entry::Fields() const {
  if (kind != kTable) Refuse(Format("'{0}' must be a table. Start it with a line [{0}].", key));
  return children;
}

std::vector<Entry> Entry::Items() const { return kind == kList ? children : std::vector{*this}; }

const Entry* Entry::Find(const std::string& field) const {
  const auto found = std::ranges::find(Fields(), field, &Entry::key);
  return found == children.end() ? nullptr : &*found;
}

const Entry& Entry::Need(const std::string& field, const std::string& cure) const {
  const Entry* found = Find(field);
  if (found == nullptr) Refuse(Format("'{}' is missing. {}", field, cure));
  return *found;
}

void Entry::Allow(const std::vector<std::string>& fields, const std::string& what) const {
  for (const Entry& field : Fields()) {
    if (std::ranges::find(fields, field.key) != fields.end()) continue;
    field.Refuse(Format("{} has no key '{}'.{} Its keys are {}.", what, Excerpt(field.key),
                        DidYouMean(field.key, fields), Join(fields, ", ")));
  }
}

size_t Entry::OneOf(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, Lower(Text()));
  if (found == choices.end())
    Refuse(Format("'{}' is not a {}. Choose one of {}.", Excerpt(text), key, Join(choices, ", ")));
  return found - choices.begin();
}

Entry ParseToml(const std::string& text, const std::string& file) {
  // The library follows a key's dots by recursion, with no limit of its own.
  constexpr std::ptrdiff_t kMostDots = 2048;
  for (const std::string& line : Split(text, '\n')) {
    if (std::ranges::count(line, '.') > kMostDots)
      throw InputError(file + " has a line with too many dots to be a manifest's.");
  }
  try {
    return Converted(toml::parse(text), "", file, 0);
  } catch (const toml::parse_error& error) {
    throw InputError(Format("{}:{}: this is not TOML. {}. Text and expressions go in quotes.", file,
                            error.source().begin.line, error.description()));
  }
}

}  // namespace malibench::manifest

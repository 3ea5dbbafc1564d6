// A manifest's TOML, with the line of each value, so that every mistake can be pointed at.
#pragma once

#include <string>
#include <vector>

#include "manifest/expression/number.h"

namespace malibench::manifest {

struct Entry {
  enum Kind : uint8_t { kNumber, kFlag, kText, kList, kTable };

  // Throws InputError: "blur.toml:12: " and the problem.
  [[noreturn]] void Refuse(const std::string& problem) const;

  // Each refuses a value of another kind.
  const std::string& Text() const;
  bool Flag() const;
  const std::vector<Entry>& Fields() const;  // In the order of the file.
  // A list's items. Any other value stands for a list of one.
  std::vector<Entry> Items() const;

  const Entry* Find(const std::string& field) const;
  // `cure` says what to write if it is missing.
  const Entry& Need(const std::string& field, const std::string& cure) const;
  bool IsSet(const std::string& flag) const { return Find(flag) != nullptr && Find(flag)->Flag(); }
  // Refuses any other field. `what` names this table, such as "a scalar".
  void Allow(const std::vector<std::string>& fields, const std::string& what) const;
  // The place of its text among `choices`.
  size_t OneOf(const std::vector<std::string>& choices) const;

  Kind kind = kTable;
  std::string key;
  std::string where;
  Number number;  // A flag is 0 or 1.
  std::string text;
  std::vector<Entry> children;
};

// Throws InputError.
Entry ParseToml(const std::string& text, const std::string& file);

}  // namespace malibench::manifest

// Lookups in short lists, and lists made from others.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <ranges>
#include <vector>

namespace malibench {

template <std::ranges::range List, typename Key, typename Projection = std::identity>
bool Has(const List& list, const Key& key, Projection projection = {}) {
  return std::ranges::find(list, key, projection) != std::ranges::end(list);
}

// The first item whose `projection` is `key`, or null.
template <std::ranges::range List, typename Key, typename Projection>
auto* FindBy(List& list, const Key& key, Projection projection) {
  const auto found = std::ranges::find(list, key, projection);
  return found == std::ranges::end(list) ? nullptr : &*found;
}

// The list's size if it has no such item.
template <std::ranges::range List, typename Key, typename Projection = std::identity>
size_t IndexOf(const List& list, const Key& key, Projection projection = {}) {
  return static_cast<size_t>(std::ranges::find(list, key, projection) - std::ranges::begin(list));
}

template <std::ranges::range List, typename Convert>
auto Mapped(List&& list, Convert convert) {
  std::vector<std::decay_t<decltype(std::invoke(convert, *std::ranges::begin(list)))>> mapped;
  std::ranges::transform(list, std::back_inserter(mapped), convert);
  return mapped;
}

template <typename Item, typename Test>
std::vector<Item> Filtered(std::vector<Item> list, Test keeps) {
  std::erase_if(list, [&](const Item& item) { return !std::invoke(keeps, item); });
  return list;
}

// Returns whether it was new.
template <typename Item>
bool AddOnce(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  if (Has(list, item)) return false;
  list.push_back(item);
  return true;
}

template <typename Item>
void Append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace malibench

#include "text/bidi.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace octavo {
namespace {

struct Item {
  Way way = Way::neutral;
  std::size_t position = 0;
};

auto is(Way way) {
  return [way](const Item& item) { return item.way == way; };
}

bool is_neutral(const Item& item) {
  return item.way != Way::left && item.way != Way::right && item.way != Way::number;
}

/// Reverses each stretch that starts and ends with an item that is `inside`, and within which each
/// item is `inside` or may `bridge`.
void reverse_stretches(std::span<Item> items, auto inside, auto bridge) {
  for (auto first = items.begin(); first != items.end(); ++first) {
    if (!inside(*first)) continue;
    auto last = first;
    for (auto next = first; next != items.end() && (inside(*next) || bridge(*next)); ++next) {
      if (inside(*next)) last = next;
    }
    std::reverse(first, last + 1);
    first = last;
  }
}

void read_from_the_right(std::span<Item> items) {
  // A number to the right of a Latin word is part of that phrase.
  Way letter = Way::right;
  for (Item& item : items) {
    if (item.way == Way::left || item.way == Way::right) letter = item.way;
    if (item.way == Way::number && letter == Way::left) item.way = Way::left;
  }
  reverse_stretches(items, is(Way::left), is_neutral);
  reverse_stretches(items, is(Way::number), is(Way::separator));
  std::ranges::reverse(items);
}

void read_from_the_left(std::span<Item> items) {
  // Numbers between right-to-left letters are reversed twice.
  for (auto first = items.begin(); first != items.end();) {
    first = std::find_if(first, items.end(), is(Way::right));
    auto end = std::find_if(first, items.end(), is(Way::left));
    while (end != first && end[-1].way != Way::right) --end;
    reverse_stretches(std::span(first, end), is(Way::number), is(Way::separator));
    std::reverse(first, end);
    first = end;
  }
}

}  // namespace

Way way_of(char32_t code) {
  switch (utf8proc_get_property(static_cast<utf8proc_int32_t>(code))->bidi_class) {
    case UTF8PROC_BIDI_CLASS_L:
      return Way::left;
    case UTF8PROC_BIDI_CLASS_R:
    case UTF8PROC_BIDI_CLASS_AL:
      return Way::right;
    case UTF8PROC_BIDI_CLASS_EN:
    case UTF8PROC_BIDI_CLASS_AN:
      return Way::number;
    case UTF8PROC_BIDI_CLASS_NSM:
      return Way::mark;
    default:
      return std::u32string_view(U".,:/-").find(code) != std::u32string_view::npos ? Way::separator
                                                                                   : Way::neutral;
  }
}

std::vector<std::size_t> logical_order(const std::vector<Way>& ways, bool leftward) {
  std::vector<Item> items;
  items.reserve(ways.size());
  for (const Way way : ways) items.push_back({way, items.size()});
  (leftward ? read_from_the_right : read_from_the_left)(items);
  std::vector<std::size_t> order(items.size());
  std::ranges::transform(items, order.begin(), &Item::position);
  return order;
}

}  // namespace octavo

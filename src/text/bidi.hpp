/// From the order in which right-to-left writing lies on a page to that in which it is read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace octavo {

/// `left` is written from left to right. A `separator` is neutral, unless it lies within a number.
enum class Way : std::uint8_t { neutral, left, right, number, mark, separator };

Way way_of(char32_t code);

/// Undoes the Unicode bidirectional algorithm, for text without explicit embeddings. `ways` go from
/// left to right, and `leftward` says that the line as a whole is read from the right. Gives their
/// positions in the order of reading.
std::vector<std::size_t> logical_order(const std::vector<Way>& ways, bool leftward);

/// Reorders a line of characters, glyphs or words, each of which goes `way(item)`.
template <class Line>
void to_logical_order(Line& line, bool leftward, auto way) {
  std::vector<Way> ways;
  ways.reserve(line.size());
  for (const auto& item : line) ways.push_back(way(item));
  Line ordered;
  ordered.reserve(line.size());
  for (const std::size_t at : logical_order(ways, leftward)) ordered.push_back(std::move(line[at]));
  line = std::move(ordered);
}

/// Within a word, a number stays with the Latin letters beside it.
inline Way way_in_word(char32_t code) {
  const Way way = way_of(code);
  return way == Way::number ? Way::left : way;
}

/// From the order of reading to that on the page. If no item is a `number`, the rule undoes itself.
void to_visual_order(auto& line, bool leftward, auto way) { to_logical_order(line, leftward, way); }

}  // namespace octavo

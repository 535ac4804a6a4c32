#include "text/box_ranges.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/fail.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

using Ranges = std::vector<BoxRange>;
using Order = std::vector<std::size_t>;

constexpr std::string_view kSpaces = " \t\n\r\f\v";

/// The ranges, if the text is just the boxes in this order, and white space.
std::optional<Ranges> scan(const Document& document, const Order& order) {
  const std::string_view text = document.text;
  Ranges ranges;
  ranges.reserve(order.size());
  std::size_t at = 0;
  for (const std::size_t box : order) {
    const std::string_view word = trimmed(document.bboxes[box].text);
    at = std::min(text.find_first_not_of(kSpaces, at), text.size());
    if (!text.substr(at).starts_with(word)) return std::nullopt;
    ranges.push_back({at, at + word.size(), box});
    at += word.size();
  }
  if (!trimmed(text.substr(at)).empty()) return std::nullopt;
  return ranges;
}

bool splits_a_word(std::string_view text, std::size_t at) {
  const auto in_word = [](unsigned char c) {
    return c >= 0x80 || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  };
  return at > 0 && at < text.size() && in_word(text[at - 1]) && in_word(text[at]);
}

[[noreturn]] void reject(const Document& document, std::size_t box, std::string_view fault) {
  fail(
      "The Document's boxes do not match its text: the text of box {} (at x={}, y={}) {}. List "
      "`bboxes` in the order of `text`, with a box for each word.",
      box, document.bboxes[box].x, document.bboxes[box].y, fault);
}

/// The boxes that have one text, and how many of them have been found.
struct Namesakes {
  Order boxes;
  std::size_t found = 0;
};
using Vocabulary = std::unordered_map<std::string_view, Namesakes>;

/// Finds the boxes' texts as whole words, the longest first. Namesakes are dealt out in order.
Ranges find_words(const Document& document, Vocabulary& vocabulary) {
  const std::string_view text = document.text;
  std::set<std::size_t, std::greater<>> lengths;
  for (const auto& entry : vocabulary) lengths.insert(entry.first.size());
  Ranges ranges;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (splits_a_word(text, at) || kSpaces.find(text[at]) != std::string_view::npos) continue;
    for (const std::size_t length : lengths) {
      if (length > text.size() - at || splits_a_word(text, at + length)) continue;
      const auto entry = vocabulary.find(text.substr(at, length));
      if (entry == vocabulary.end()) continue;
      auto& [boxes, found] = entry->second;
      if (found == boxes.size()) reject(document, boxes[0], "occurs more often than it has boxes");
      ranges.push_back({at, at + length, boxes[found++]});
      at += length - 1;
      break;
    }
  }
  return ranges;
}

/// Fills `ranges`, and returns any box that `order` does not tell from its namesakes: one that has
/// other neighbours in `order` than in the text.
std::optional<std::size_t> match_words(const Document& document, const Order& order,
                                       Ranges& ranges) {
  const auto word = [&](std::size_t box) { return trimmed(document.bboxes[box].text); };
  Vocabulary vocabulary;
  Order rank(document.bboxes.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    vocabulary[word(order[i])].boxes.push_back(order[i]);
    rank[order[i]] = i;
  }
  ranges = find_words(document, vocabulary);
  for (const std::size_t box : order) {
    const auto& [boxes, found] = vocabulary[word(box)];
    if (found < boxes.size()) reject(document, boxes[found], "is missing from it");
  }
  const auto follows = [&](std::size_t i) {
    return i > 0 && i < ranges.size() && rank[ranges[i].box] == rank[ranges[i - 1].box] + 1;
  };
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const bool is_unique = vocabulary[word(ranges[i].box)].boxes.size() == 1;
    if (!is_unique && !follows(i) && !follows(i + 1)) return ranges[i].box;
  }
  return std::nullopt;
}

Ranges align(const Document& document) {
  const auto without_blanks = [&](Order order) {
    std::erase_if(order, [&](std::size_t i) { return trimmed(document.bboxes[i].text).empty(); });
    return order;
  };
  Order listed(document.bboxes.size());
  std::iota(listed.begin(), listed.end(), 0);
  listed = without_blanks(std::move(listed));
  if (listed.empty()) return {};
  if (auto ranges = scan(document, listed)) return *std::move(ranges);

  const Order read = without_blanks(reading_order(document.bboxes));
  if (auto ranges = scan(document, read)) return *std::move(ranges);

  // The text has more than the boxes do, or follows neither order.
  Ranges ranges;
  match_words(document, listed, ranges);
  if (std::ranges::is_sorted(ranges, {}, &BoxRange::box)) return ranges;
  if (const auto doubtful = match_words(document, read, ranges)) {
    reject(document, *doubtful, "occurs several times, and its place does not say which it is");
  }
  return ranges;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

BoxRanges::BoxRanges(const Document& document)
    : boxes_(document.bboxes), ranges_(align(document)) {}

std::span<const BoxRange> BoxRanges::overlapping(std::size_t start, std::size_t end) const {
  if (start >= end) return {};
  return {std::ranges::upper_bound(ranges_, start, {}, &BoxRange::end),
          std::ranges::lower_bound(ranges_, end, {}, &BoxRange::start)};
}

std::vector<Box> BoxRanges::boxes(std::size_t start, std::size_t end) const {
  std::vector<Box> found;
  for (const BoxRange& range : overlapping(start, end)) found.push_back(boxes_[range.box]);
  return found;
}

}  // namespace octavo

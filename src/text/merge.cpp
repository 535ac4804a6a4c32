#include "text/merge.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include "base/utf8.hpp"
#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "text/likeness.hpp"

namespace octavo {
namespace {

bool are_fragments(const Box& left, const Box& right) {
  const int height = std::min(left.height, right.height);
  const int shared =
      std::min(left.y + left.height, right.y + right.height) - std::max(left.y, right.y);
  const int gap = right.x - (left.x + left.width);
  return 2 * shared >= height && gap <= 0.15 * height &&
         -2 * gap <= std::min(left.width, right.width) &&
         (gap < 0 || std::min(count_code_points(left.text), count_code_points(right.text)) <= 3);
}

bool hides(const Box& cover, const Box& box, const MergeRules& rules) {
  const double share = coverage(box, cover);
  return share > 0 && share >= rules.coverage &&
         (!rules.match_text || accounts_for(cover.text, box.text));
}

std::vector<Box> without(std::vector<Box> boxes, const std::vector<bool>& dropped) {
  std::vector<Box> kept;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (!dropped[i]) kept.push_back(std::move(boxes[i]));
  }
  return kept;
}

std::vector<std::size_t> positions_by(std::span<const Box> boxes, auto&& key) {
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return key(boxes[i]); });
  return order;
}

/// Pictures may overlap. Of two readings of one place the larger stays, or else the surer.
std::vector<Box> without_repeats(std::vector<Box> boxes, const MergeRules& rules) {
  const BoxIndex index(boxes);
  std::vector<bool> dropped(boxes.size(), true);
  const auto rank = [](const Box& box) { return std::pair(-area(box), -box.score); };
  for (const std::size_t i : positions_by(boxes, rank)) {
    dropped[i] = std::ranges::any_of(index.meeting(bounds_of(boxes[i])), [&](std::size_t other) {
      return !dropped[other] && hides(boxes[other], boxes[i], rules);
    });
  }
  return without(std::move(boxes), dropped);
}

void drop_hidden(std::vector<Box>& losers, std::span<const Box> winners, const MergeRules& rules) {
  const BoxIndex index(winners);
  std::erase_if(losers, [&](const Box& box) {
    return std::ranges::any_of(index.meeting(bounds_of(box)),
                               [&](std::size_t i) { return hides(winners[i], box, rules); });
  });
}

}  // namespace

bool accounts_for(std::string_view cover, std::string_view text) {
  const std::u32string wanted = folded(text);
  if (wanted.empty()) return cover.find(text) != std::string_view::npos;
  // Some of the text must be found, or one character would agree with anything.
  const std::size_t allowed = wanted.size() <= 1 ? 0 : std::max<std::size_t>(1, wanted.size() / 3);
  return edits_to_fit(wanted, folded(cover)) <= allowed;
}

std::vector<Box> join_fragments(std::vector<Box> boxes) {
  const BoxIndex index(boxes);
  std::vector<bool> joined(boxes.size());
  for (const std::size_t i : positions_by(boxes, [](const Box& box) { return box.x; })) {
    if (joined[i] || is_rotated(boxes[i])) continue;
    Box& word = boxes[i];
    while (true) {
      const auto near = index.meeting(bounds_of(word).padded(0.15 * word.height));
      const auto next = std::ranges::find_if(near, [&](std::size_t j) {
        return !joined[j] && boxes[j].x > word.x && !is_rotated(boxes[j]) &&
               are_fragments(word, boxes[j]);
      });
      if (next == near.end()) break;
      const Box& piece = boxes[*next];
      Box whole = box_from_bounds(bounds_of(word).united(bounds_of(piece)));
      whole.text = word.text + piece.text;
      whole.score = std::min(word.score, piece.score);
      word = std::move(whole);
      joined[*next] = true;
    }
  }
  return without(std::move(boxes), joined);
}

std::vector<Box> merge_readings(std::vector<Box> layer, std::vector<Box> ocr,
                                const MergeRules& rules) {
  using Winner = MergeRules::Winner;
  if (rules.winner != Winner::both) ocr = without_repeats(std::move(ocr), rules);
  if (rules.winner == Winner::layer) drop_hidden(ocr, layer, rules);
  if (rules.winner == Winner::ocr) drop_hidden(layer, ocr, rules);
  std::ranges::move(ocr, std::back_inserter(layer));
  return layer;
}

}  // namespace octavo

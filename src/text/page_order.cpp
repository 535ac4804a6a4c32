#include "text/page_order.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/utf8.hpp"
#include "geometry/box.hpp"
#include "text/bidi.hpp"
#include "text/columns.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

constexpr double kMostSkewDegrees = 10;
/// A gap of this many heights within a run may be a gutter that a detector read across.
constexpr double kWideGap = 0.8;
/// Middles that are less than this many heights apart are on one line.
constexpr double kLineSlack = 0.4;

/// That of the first letter. Digits have none: a number sits in the flow around it.
Way way_of_word(const Box& word) {
  for (std::size_t at = 0; at < word.text.size();) {
    const Way way = way_of(next_code_point(word.text, at));
    if (way == Way::left || way == Way::right) return way;
  }
  return Way::neutral;
}

/// Words from right to left, less words from left to right.
int leaning(const Words& words) {
  int balance = 0;
  for (const Box& word : words) {
    const Way way = way_of_word(word);
    if (way != Way::neutral) balance += way == Way::right ? 1 : -1;
  }
  return balance;
}

/// Sorts each run along its line, and cuts it at wide gaps.
std::vector<Words> without_gaps(std::vector<Words> runs) {
  std::vector<Words> pieces;
  for (Words& run : runs) {
    if (run.empty()) continue;
    const Point along = direction(run[0].angle);
    const auto middle = [&](const Box& word) { return dot(rect_of(word).centre, along); };
    if (!std::ranges::is_sorted(run, {}, middle)) std::ranges::stable_sort(run, {}, middle);
    const double widest = kWideGap * std::ranges::max_element(run, {}, &Box::height)->height;
    double end = -HUGE_VAL;
    for (Box& word : run) {
      if (middle(word) - word.width / 2.0 - end > widest) pieces.emplace_back();
      end = std::max(end, middle(word) + word.width / 2.0);
      pieces.back().push_back(std::move(word));
    }
  }
  return pieces;
}

/// The run's rectangle, once `turn` has set the page upright.
Rect outline(const Words& run, double turn) {
  const double angle = std::ranges::max_element(run, {}, &Box::width)->angle;
  const Affine to_line = Affine::rotation(-angle);
  Bounds bounds{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const Box& word : run) {
    const Point at = to_line(rect_of(word).centre);
    const Point half{word.width / 2.0, word.height / 2.0};
    bounds = bounds.united({at.x - half.x, at.y - half.y, at.x + half.x, at.y + half.y});
  }
  const Point centre{(bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2};
  return {Affine::rotation(angle + turn)(centre), bounds.width(), bounds.height(),
          std::remainder(angle + turn, 360)};
}

/// Appends the lines of one block. They go by the middles of runs, so that sizes of type may mix.
void add_lines(const std::vector<std::size_t>& block, const std::vector<Rect>& outlines,
               std::vector<Words>& runs, std::vector<Words>& lines) {
  std::vector<Box> boxes;
  boxes.reserve(block.size());
  for (const std::size_t run : block) boxes.push_back(box_from_rect(outlines[run]));
  const int height = typical_height(boxes);
  for (Box& box : boxes) box.y += (std::exchange(box.height, height) - height) / 2;
  for (const Line& line : find_lines(boxes, kLineSlack * height)) {
    Words& words = lines.emplace_back();
    for (const Placed& placed : line)
      std::ranges::move(runs[block[placed.index]], std::back_inserter(words));
  }
}

}  // namespace

double page_angle(const std::vector<Words>& runs) {
  // The quarter turn with the most text, and then that text's median skew.
  std::array<std::vector<double>, 4> skews;
  for (const Words& run : runs) {
    for (const Box& word : run) {
      const long quarters = std::lround(word.angle / 90);
      std::vector<double>& votes = skews.at((quarters % 4 + 4) % 4);
      votes.insert(votes.end(), 1 + word.text.size() / 4, word.angle - 90.0 * quarters);
    }
  }
  const auto most =
      std::ranges::max_element(skews, {}, [](const auto& votes) { return votes.size(); });
  if (most->empty()) return 0;
  const auto median = most->begin() + std::ssize(*most) / 2;
  std::ranges::nth_element(*most, median);
  const double angle = 90.0 * (most - skews.begin()) + *median;
  return angle > 180 ? angle - 360 : angle;
}

std::vector<Words> lines_in_order(std::vector<Words> runs) {
  runs = without_gaps(std::move(runs));
  const double turn = -page_angle(runs);
  std::vector<Rect> outlines;
  std::vector<std::size_t> level;
  std::vector<Bounds> level_bounds;
  std::vector<std::size_t> askew;
  int balance = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    balance += leaning(runs[run]);
    Rect& rect = outlines.emplace_back(outline(runs[run], turn));
    if (std::abs(rect.angle) > kMostSkewDegrees) {
      askew.push_back(run);
      continue;
    }
    rect.angle = 0;
    level.push_back(run);
    level_bounds.push_back(bounds_of(rect.corners()));
  }

  std::vector<Words> lines;
  for (std::vector<std::size_t>& block : find_blocks(level_bounds, balance > 0)) {
    for (std::size_t& run : block) run = level[run];
    add_lines(block, outlines, runs, lines);
  }
  add_lines(askew, outlines, runs, lines);
  for (Words& line : lines) {
    if (std::ranges::count(line, Way::right, way_of_word) == 0) continue;
    to_logical_order(line, balance > 0 || leaning(line) > 0, way_of_word);
  }
  return lines;
}

Document document_of_lines(std::vector<Words> lines) {
  Document document;
  for (Words& line : lines) {
    for (Box& word : line) {
      if (!document.bboxes.empty()) document.text += &word == line.data() ? '\n' : ' ';
      document.text += word.text;
      document.bboxes.push_back(std::move(word));
    }
  }
  return document;
}

}  // namespace octavo

#include "text/lines.hpp"

#include <cstdint>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include "geometry/box.hpp"

namespace octavo {
namespace {

/// Up to this angle, text is skewed rather than turned, and is laid out as it lies.
constexpr double kMostSkewDegrees = 10;
/// A box joins a line whose middle is within this many heights of its own.
constexpr double kLineReach = 0.6;

/// Sorts by `key`, and cuts wherever it rises by more than `gap`.
std::vector<Line> clusters(Line items, double gap, auto key) {
  std::ranges::stable_sort(items, {}, key);
  std::vector<Line> groups;
  for (const Placed& item : items) {
    if (groups.empty() || key(item) - key(groups.back().back()) > gap) groups.emplace_back();
    groups.back().push_back(item);
  }
  return groups;
}

Point middle(const Placed& box) { return {box.x + box.width / 2, box.y + box.height / 2}; }

/// Whether a box lies above the next one, so that they cannot be on one line.
bool is_tangled(const Line& line, double tolerance) {
  const auto stacked = [&](const Placed& a, const Placed& b) {
    const Placed& upper = a.y < b.y ? a : b;
    return b.x < a.x + a.width && std::abs(a.y - b.y) > std::max(tolerance, upper.height);
  };
  return std::ranges::adjacent_find(line, stacked) != line.end();
}

/// Deals boxes that are sorted by x to the lines that they continue, given the lines' slope.
std::vector<Line> follow_lines(const Line& boxes, double slope, double height) {
  const auto level = [&](const Placed& box) { return middle(box).y - slope * middle(box).x; };
  std::vector<Line> lines;
  std::multimap<double, std::size_t> ends;  // The level at which each line has arrived.
  for (const Placed& box : boxes) {
    double at = level(box);
    auto nearest = ends.lower_bound(at);
    if (nearest != ends.begin() &&
        (nearest == ends.end() || at - std::prev(nearest)->first < nearest->first - at)) {
      --nearest;
    }
    std::size_t line = lines.size();
    if (nearest != ends.end() &&
        std::abs(nearest->first - at) <= kLineReach * std::max(height, box.height)) {
      line = nearest->second;
      if (box.height < height / 2) at = nearest->first;  // Punctuation says little of the level.
      ends.erase(nearest);
    } else {
      lines.emplace_back();
    }
    lines[line].push_back(box);
    ends.emplace(at, line);
  }
  std::ranges::stable_sort(lines, {},
                           [&](const Line& line) { return level(line[line.size() / 2]); });
  return lines;
}

std::vector<Line> untangle(const Line& boxes, double height) {
  // The median over words, not lines, lets the long lines decide.
  std::vector<double> slopes;
  for (const Line& line : follow_lines(boxes, 0, height)) {
    const Point run = middle(line.back()) - middle(line.front());
    if (run.x > height) slopes.insert(slopes.end(), line.size(), run.y / run.x);
  }
  std::ranges::sort(slopes);
  return follow_lines(boxes, slopes.empty() ? 0 : slopes[slopes.size() / 2], height);
}

/// Joins two lines if they are parts of one: wherever they meet, their words stand side by side,
/// and somewhere no more than a space apart. The tops of "I" and "am" differ, as do those of a word
/// and one that has a speck above it.
bool rejoin(Line& upper, const Line& lower) {
  constexpr double kWidestSpace = 1.5;  // Heights.
  bool are_close = false;
  for (const Placed& box : lower) {
    const auto next = std::ranges::lower_bound(upper, box.x, {}, &Placed::x);
    for (const Placed& other : Line(next - (next != upper.begin()), next + (next != upper.end()))) {
      const auto shared = [](double a, double a_size, double b, double b_size) {
        return std::min(a + a_size, b + b_size) - std::max(a, b);
      };
      const double along = shared(box.x, box.width, other.x, other.width);
      if (along < -kWidestSpace * std::max(box.height, other.height)) continue;
      if (along > std::min(box.width, other.width) / 2 ||
          shared(box.y, box.height, other.y, other.height) <
              0.7 * std::min(box.height, other.height)) {
        return false;
      }
      are_close = true;
    }
  }
  if (!are_close) return false;
  const auto added = upper.insert(upper.end(), lower.begin(), lower.end());
  std::ranges::inplace_merge(upper, added, {}, &Placed::x);
  return true;
}

/// Places the boxes as they lie once the page is turned to suit them and trimmed to them.
void turn_upright(Line& group, std::span<const Box> boxes) {
  const Affine turn = Affine::rotation(-boxes[group[group.size() / 2].index].angle);
  std::vector<Point> origins;
  for (const Placed& box : group) {
    origins.push_back(turn(middle(box)) - Point{box.width / 2, box.height / 2});
  }
  const Bounds all = bounds_of(origins);
  for (std::size_t i = 0; i < group.size(); ++i) {
    group[i].x = origins[i].x - all.left;
    group[i].y = origins[i].y - all.top;
  }
}

/// The upright boxes, and then those of each other direction.
std::vector<Line> by_direction(std::span<const Box> boxes) {
  // From 0 to 360, so that the directions near half a turn are neighbours.
  const auto angle = [&](const Placed& box) {
    return std::remainder(boxes[box.index].angle - 180, 360) + 180;
  };
  Line upright;
  Line turned;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Box& box = boxes[i];
    const bool is_turned = std::abs(std::remainder(box.angle, 360)) > kMostSkewDegrees;
    (is_turned ? turned : upright)
        .push_back({i, 1.0 * box.x, 1.0 * box.y, 1.0 * box.width, 1.0 * box.height});
  }
  std::vector<Line> groups = clusters(std::move(turned), kMostSkewDegrees / 2, angle);
  for (Line& group : groups) turn_upright(group, boxes);
  groups.insert(groups.begin(), std::move(upright));
  return groups;
}

}  // namespace

int typical_size(std::vector<int> sizes) {
  if (sizes.empty()) return 0;
  const auto count = std::ssize(sizes);
  if (count <= 4) {
    return static_cast<int>(std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}) / count);
  }
  std::ranges::sort(sizes);
  const auto end = sizes.end() - count / 4;
  int commonest = 0;
  std::ptrdiff_t most = 0;
  for (auto run = sizes.begin() + count / 4; run != end;) {
    const auto next = std::upper_bound(run, end, *run);
    if (next - run > most) {
      most = next - run;
      commonest = *run;
    }
    run = next;
  }
  return commonest;
}

int typical_height(std::span<const Box> boxes) {
  std::vector<int> heights(boxes.size());
  std::ranges::transform(boxes, heights.begin(), &Box::height);
  return typical_size(std::move(heights));
}

std::vector<Line> find_lines(std::span<const Box> boxes, double tolerance) {
  const double height = typical_height(boxes);
  const bool automatic = tolerance == 0;
  if (automatic) tolerance = height / 3;
  std::vector<Line> lines;
  for (Line& group : by_direction(boxes)) {
    const std::size_t first = lines.size();
    for (Line& line : clusters(std::move(group), tolerance, [](const Placed& p) { return p.y; })) {
      std::ranges::stable_sort(line, {}, &Placed::x);
      if (automatic && is_tangled(line, tolerance)) {
        std::ranges::move(untangle(line, height), std::back_inserter(lines));
      } else if (!automatic || lines.size() == first || !rejoin(lines.back(), line)) {
        lines.push_back(std::move(line));
      }
    }
  }
  return lines;
}

std::vector<std::size_t> reading_order(std::span<const Box> boxes, double tolerance) {
  std::vector<std::size_t> order;
  order.reserve(boxes.size());
  for (const Line& line : find_lines(boxes, tolerance)) {
    for (const Placed& box : line) order.push_back(box.index);
  }
  return order;
}

std::vector<Box> in_reading_order(std::span<const Box> boxes) {
  std::vector<Box> ordered;
  for (const std::size_t i : reading_order(boxes)) ordered.push_back(boxes[i]);
  return ordered;
}

}  // namespace octavo

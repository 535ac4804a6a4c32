#include "geometry/polygon.hpp"

#include <limits>
#include <tuple>
#include <utility>

namespace octavo {
namespace {

/// The direction of the hull's edge on which the smallest rectangle lies, by rotating calipers.
Point best_edge(const std::vector<Point>& hull) {
  const auto at = [&](std::size_t i) { return hull[i % hull.size()]; };
  const auto furthest = [&](std::size_t i, Point towards) {
    while (dot(at(i + 1), towards) > dot(at(i), towards)) ++i;
    return i;
  };
  Point best{1, 0};
  double least = std::numeric_limits<double>::infinity();
  std::size_t ahead = 0;
  std::size_t opposite = 0;
  std::size_t behind = 0;
  for (std::size_t i = 0; i < hull.size(); ++i) {
    const Point along = at(i + 1) - at(i);
    const Point across{-along.y, along.x};
    ahead = furthest(std::max(ahead, i + 1), along);
    opposite = furthest(std::max(opposite, ahead), across);
    behind = furthest(std::max(behind, opposite), along * -1);
    const double area =
        dot(at(ahead) - at(behind), along) * dot(at(opposite) - at(i), across) / dot(along, along);
    if (area < least) std::tie(least, best) = std::pair(area, along);
  }
  return best;
}

}  // namespace

Quad Rect::corners() const {
  return to_page()(Bounds{-width / 2, -height / 2, width / 2, height / 2}.corners());
}

std::vector<Point> convex_hull(std::span<const Point> points) {
  std::vector<Point> sorted(points.begin(), points.end());
  std::ranges::sort(sorted, {}, [](Point p) { return std::pair(p.x, p.y); });
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  if (sorted.size() < 3) return sorted;

  // Andrew's monotone chain: the upper half, then the lower.
  std::vector<Point> hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = hull.size();
    for (const Point& p : sorted) {
      while (hull.size() >= start + 2 &&
             cross(hull.back() - hull.end()[-2], p - hull.back()) <= 0) {
        hull.pop_back();
      }
      hull.push_back(p);
    }
    hull.pop_back();
    std::ranges::reverse(sorted);
  }
  return hull;
}

Rect enclosing_rect(std::span<const Point> points, double angle) {
  std::vector<Point> level(points.size());
  std::ranges::transform(points, level.begin(), Affine::rotation(-angle));
  const Bounds bounds = bounds_of(level);
  const Point centre{(bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2};
  return {Affine::rotation(angle)(centre), bounds.width(), bounds.height(), angle};
}

Rect min_area_rect(std::span<const Point> points) {
  const std::vector<Point> hull = convex_hull(points);
  double angle = hull.size() < 2 ? 0 : std::remainder(degrees_of(best_edge(hull)), 90) + 0.0;
  if (angle == -45) angle = 45;
  const Rect rect = enclosing_rect(hull, angle);
  if (rect.width >= rect.height) return rect;
  return {rect.centre, rect.height, rect.width, angle > 0 ? angle - 90 : angle + 90};
}

double shared_area(const Quad& a, const Quad& b) {
  // Sutherland-Hodgman: cut `a` by each edge of `b`.
  std::vector<Point> inside(a.begin(), a.end());
  std::vector<Point> cut;
  for (std::size_t edge = 0; edge < b.size(); ++edge) {
    const Point along = b[(edge + 1) % b.size()] - b[edge];
    if (along == Point{}) return 0;
    cut.clear();
    for (std::size_t i = 0; i < inside.size(); ++i) {
      const Point from = inside[i];
      const Point to = inside[(i + 1) % inside.size()];
      const double from_depth = cross(along, from - b[edge]);
      const double to_depth = cross(along, to - b[edge]);
      if (from_depth >= 0) cut.push_back(from);
      if (from_depth * to_depth < 0) {
        cut.push_back(from + (to - from) * (from_depth / (from_depth - to_depth)));
      }
    }
    std::swap(inside, cut);
  }
  double twice = 0;
  for (std::size_t i = 2; i < inside.size(); ++i) {
    twice += cross(inside[i - 1] - inside[0], inside[i] - inside[0]);
  }
  return twice / 2;
}

}  // namespace octavo

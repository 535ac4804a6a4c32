#include "geometry/box.hpp"

#include <utility>

#include "geometry/box_index.hpp"

namespace octavo {
namespace {

/// The nearest integer, held to a range in which the sum of two cannot overflow.
int nearest(double value) {
  constexpr double kLimit = 1e9;
  return static_cast<int>(std::fmax(-kLimit, std::fmin(std::nearbyint(value), kLimit)));
}

double shared_area(const Box& a, const Box& b) {
  if (std::min({a.width, a.height, b.width, b.height}) <= 0) return 0;
  if (a.angle != 0 || b.angle != 0) return shared_area(corners(a), corners(b));
  const auto shared = [](double a_start, double a_size, double b_start, double b_size) {
    return std::max(0.0, std::min(a_start + a_size, b_start + b_size) - std::max(a_start, b_start));
  };
  return shared(a.x, a.width, b.x, b.width) * shared(a.y, a.height, b.y, b.height);
}

}  // namespace

Rect rect_of(const Box& box) {
  const double width = box.width;
  const double height = box.height;
  return {{box.x + width / 2, box.y + height / 2}, width, height, box.angle};
}

Box box_from_bounds(const Bounds& bounds) {
  const int x = nearest(bounds.left);
  const int y = nearest(bounds.top);
  return {.x = x,
          .y = y,
          .width = std::max(1, nearest(bounds.right) - x),
          .height = std::max(1, nearest(bounds.bottom) - y)};
}

Box box_from_rect(const Rect& rect) {
  return {.x = nearest(rect.centre.x - rect.width / 2),
          .y = nearest(rect.centre.y - rect.height / 2),
          .width = std::max(1, nearest(rect.width)),
          .height = std::max(1, nearest(rect.height)),
          .angle = rect.angle};
}

Box box_from_quad(const Quad& quad) {
  const Point along = (quad[1] - quad[0] + quad[2] - quad[3]) * 0.5;
  if (along.x >= std::abs(along.y) && std::abs(along.y) < 0.5) {
    return box_from_bounds(bounds_of(quad));
  }
  // Rounding drops the noise of the trigonometry, so that a quarter turn stays exact.
  const double angle = std::round(degrees_of(along) * 1e6) / 1e6;
  return box_from_rect(enclosing_rect(quad, angle == -180 ? 180 : angle));
}

Box with_text_of(const Box& box, Box place) {
  place.text = box.text;
  place.score = box.score;
  return place;
}

Box transformed(const Box& box, const Affine& map) {
  return with_text_of(box, box_from_quad(map(corners(box))));
}

Box padded(Box box, int padding) {
  const double by = padding;
  box.x = nearest(box.x - by);
  box.y = nearest(box.y - by);
  box.width = nearest(box.width + 2 * by);
  box.height = nearest(box.height + 2 * by);
  return box;
}

double iou(const Box& a, const Box& b) {
  const double shared = shared_area(a, b);
  return shared > 0 ? shared / (area(a) + area(b) - shared) : 0;
}

double coverage(const Box& box, const Box& cover) {
  const double shared = shared_area(box, cover);
  return shared > 0 ? shared / area(box) : 0;
}

bool on_same_line(const Box& a, const Box& b, LineTolerance tolerance) {
  // Angles half a turn apart are one shape.
  if (std::abs(std::remainder(a.angle - b.angle, 180)) > tolerance.degrees) return false;
  const Rect first = rect_of(a);
  const Rect second = rect_of(b);
  const Point along = direction(std::abs(a.angle) < tolerance.degrees ? 0 : a.angle);
  const double offset = std::abs(cross(along, second.centre - first.centre));
  return offset < tolerance.offset * (first.height + second.height) / 2;
}

Box merged(const Box& a, const Box& b) {
  std::array<Point, 8> points;
  std::ranges::copy(corners(b), std::ranges::copy(corners(a), points.begin()).out);
  double angle = a.angle;
  if (a.angle != 0 || b.angle != 0)
    angle += std::remainder(min_area_rect(points).angle - angle, 90);
  Box result = box_from_rect(enclosing_rect(points, angle));
  result.text = a.text + (a.text.empty() || b.text.empty() ? "" : " ") + b.text;
  result.score = std::max(a.score, b.score);
  return result;
}

std::vector<Box> merge_overlapping(std::span<const Box> boxes, double min_iou,
                                   LineTolerance tolerance) {
  const BoxIndex index(boxes);
  std::vector<bool> absorbed(boxes.size());
  std::vector<Box> result;
  for (std::size_t first = 0; first < boxes.size(); ++first) {
    if (absorbed[first]) continue;
    Box box = boxes[first];
    std::size_t passed = first;
    // The neighbours are looked up again whenever the box grows.
    for (bool grew = true; std::exchange(grew, false);) {
      const Bounds reach = bounds_of(box);
      for (const std::size_t i : index.meeting(reach)) {
        if (i <= passed || absorbed[i]) continue;
        passed = i;
        if (iou(box, boxes[i]) <= min_iou || !on_same_line(box, boxes[i], tolerance)) continue;
        absorbed[i] = true;
        box = merged(box, boxes[i]);
        grew = bounds_of(box) != reach;
        if (grew) break;
      }
    }
    result.push_back(std::move(box));
  }
  return result;
}

}  // namespace octavo

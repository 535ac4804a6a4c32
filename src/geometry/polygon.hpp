#pragma once

#include <span>
#include <vector>

#include "geometry/point.hpp"

namespace octavo {

/// A rectangle at any angle: a Box before rounding.
struct Rect {
  Point centre;
  double width = 0;
  double height = 0;
  double angle = 0;  ///< Of the width axis, in degrees clockwise on screen.

  Quad corners() const;
  /// Takes coordinates measured from the centre, along the width and the height, to the page.
  Affine to_page() const { return Affine::rotation(angle).then(Affine::translation(centre)); }
  Rect padded(double by) const { return {centre, width + 2 * by, height + 2 * by, angle}; }
};

/// Clockwise on screen, without repeated or collinear points.
std::vector<Point> convex_hull(std::span<const Point> points);

/// The smallest rectangle at `angle` around `points`.
Rect enclosing_rect(std::span<const Point> points, double angle);

/// The smallest rectangle around `points`. Its width is its longer side, and its angle is in
/// (-90, 90]; that of a square is in (-45, 45].
Rect min_area_rect(std::span<const Point> points);

/// The area that two convex quads share. Both run clockwise.
double shared_area(const Quad& a, const Quad& b);

}  // namespace octavo

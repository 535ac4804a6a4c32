/// The plane, in pixels with y down. Pixel (0, 0) covers the square from (0, 0) to (1, 1).
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace octavo {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
/// Positive if `b` points clockwise of `a` on screen.
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }

/// The unit vector `degrees` clockwise from the x axis. Exact for quarter turns.
Point direction(double degrees);
/// The inverse of `direction`, in (-180, 180].
double degrees_of(Point vector);

/// Corners as a reader of the text meets them: top left, top right, bottom right, bottom left.
using Quad = std::array<Point, 4>;

/// An upright rectangle.
struct Bounds {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  bool operator==(const Bounds&) const = default;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  double area() const { return width() * height(); }
  Quad corners() const { return {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}}; }
  Bounds padded(double by) const { return {left - by, top - by, right + by, bottom + by}; }
  /// Whether they overlap or touch.
  bool meets(const Bounds& other) const {
    return left <= other.right && other.left <= right && top <= other.bottom && other.top <= bottom;
  }
  bool holds(Point p) const { return meets({p.x, p.y, p.x, p.y}); }
  Bounds united(const Bounds& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

/// The smallest upright rectangle around `points`.
Bounds bounds_of(std::span<const Point> points);

/// x' = ax + cy + e and y' = bx + dy + f, as in PDF.
struct Affine {
  double a = 1;
  double b = 0;
  double c = 0;
  double d = 1;
  double e = 0;
  double f = 0;

  static Affine scaling(double x, double y) { return {.a = x, .d = y}; }
  static Affine translation(Point by) { return {.e = by.x, .f = by.y}; }
  /// Clockwise on screen, about the origin.
  static Affine rotation(double degrees);
  /// Takes the rectangle from (0, 0) to (`width`, `height`) to the parallelogram nearest `quad`.
  static Affine onto(double width, double height, const Quad& quad);

  Point operator()(Point p) const { return {a * p.x + c * p.y + e, b * p.x + d * p.y + f}; }
  Quad operator()(const Quad& quad) const;
  /// This map, followed by `next`.
  Affine then(const Affine& next) const;
  /// Not finite if this map flattens the plane.
  Affine inverse() const;
};

}  // namespace octavo

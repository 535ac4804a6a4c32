#include "geometry/point.hpp"

#include <numbers>

namespace octavo {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

}  // namespace

Point direction(double degrees) {
  const double radians = std::remainder(degrees, 360) / kDegreesPerRadian;
  const Point unit{std::cos(radians), std::sin(radians)};
  return std::fmod(degrees, 90) == 0 ? Point{std::round(unit.x), std::round(unit.y)} : unit;
}

double degrees_of(Point vector) {
  // Adding zero turns -0 into 0, for which atan2 gives neither -0 nor -180.
  return std::atan2(vector.y + 0.0, vector.x) * kDegreesPerRadian;
}

Bounds bounds_of(std::span<const Point> points) {
  if (points.empty()) return {};
  Bounds bounds{points[0].x, points[0].y, points[0].x, points[0].y};
  for (const Point& p : points) bounds = bounds.united({p.x, p.y, p.x, p.y});
  return bounds;
}

Affine Affine::rotation(double degrees) {
  const Point along = direction(degrees);
  return {along.x, along.y, -along.y, along.x};
}

Affine Affine::onto(double width, double height, const Quad& quad) {
  const Point along = (quad[1] - quad[0] + quad[2] - quad[3]) * 0.5;
  const Point across = (quad[3] - quad[0] + quad[2] - quad[1]) * 0.5;
  const Point origin = (quad[0] + quad[1] + quad[2] + quad[3]) * 0.25 - (along + across) * 0.5;
  return {along.x / width,   along.y / width, across.x / height,
          across.y / height, origin.x,        origin.y};
}

Quad Affine::operator()(const Quad& quad) const {
  const Affine& map = *this;
  return {map(quad[0]), map(quad[1]), map(quad[2]), map(quad[3])};
}

Affine Affine::then(const Affine& next) const {
  const Point origin = next(Point{e, f});
  return {next.a * a + next.c * b,
          next.b * a + next.d * b,
          next.a * c + next.c * d,
          next.b * c + next.d * d,
          origin.x,
          origin.y};
}

Affine Affine::inverse() const {
  const double area = a * d - b * c;
  return translation({-e, -f}).then({d / area, -b / area, -c / area, a / area});
}

}  // namespace octavo

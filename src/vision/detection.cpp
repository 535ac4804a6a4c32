#include "vision/detection.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

double outline_overlap(const Rect& a, const Rect& b) {
  const double shared = shared_area(a.corners(), b.corners());
  return shared > 0 ? shared / (a.width * a.height + b.width * b.height - shared) : 0;
}

/// The covariance of the points in a rectangle.
struct Spread {
  double xx;
  double yy;
  double xy;

  static Spread of(const Rect& rect) {
    const auto [cos, sin] = direction(rect.angle);
    const double along = rect.width * rect.width / 12;
    const double across = rect.height * rect.height / 12;
    return {along * cos * cos + across * sin * sin, along * sin * sin + across * cos * cos,
            (along - across) * cos * sin};
  }
  double determinant() const { return xx * yy - xy * xy; }
};

/// 1 less the Hellinger distance between the Gaussians that have the rectangles' spreads.
double gaussian_overlap(const Rect& a, const Rect& b) {
  const Spread p = Spread::of(a);
  const Spread q = Spread::of(b);
  const Spread mean{(p.xx + q.xx) / 2, (p.yy + q.yy) / 2, (p.xy + q.xy) / 2};
  const auto [x, y] = a.centre - b.centre;
  const double bhattacharyya =
      (mean.yy * x * x - 2 * mean.xy * x * y + mean.xx * y * y) / mean.determinant() / 8 +
      std::log(mean.determinant() / std::sqrt(p.determinant() * q.determinant())) / 2;
  return 1 - std::sqrt(1 - std::exp(-std::max(bhattacharyya, 0.0)));
}

/// Also true of a rectangle that is not finite.
bool is_empty(const Rect& rect) {
  return rect.width <= 0 || rect.height <= 0 ||
         !std::isfinite(rect.centre.x + rect.centre.y + rect.width + rect.height + rect.angle);
}

Bounds cut_to(const Bounds& bounds, Size size) {
  return {std::max(bounds.left, 0.0), std::max(bounds.top, 0.0),
          std::min<double>(bounds.right, size.width), std::min<double>(bounds.bottom, size.height)};
}

}  // namespace

int detector_side(double pixels) {
  if (pixels >= 1 && pixels <= kMostDetectorSide) return static_cast<int>(pixels);
  fail("The model asks for a side of {} pixels. The limit is 1 to {}.", pixels, kMostDetectorSide);
}

std::vector<Detection> without_repeats(std::vector<Detection> detections, const Suppression& how) {
  std::erase_if(detections, [](const Detection& one) { return is_empty(one.rect); });
  std::vector<Box> places;
  places.reserve(detections.size());
  for (const Detection& one : detections) places.push_back(box_from_rect(one.rect.padded(1)));
  const BoxIndex index(places);
  std::vector<std::size_t> best_first(detections.size());
  std::iota(best_first.begin(), best_first.end(), 0);
  std::ranges::stable_sort(best_first, {}, [&](std::size_t i) { return -detections[i].score; });

  enum class Verdict : std::uint8_t { open, kept, repeat };
  std::vector<Verdict> verdicts(detections.size());
  const bool greedy = how.rule == Suppression::Rule::greedy;
  for (const std::size_t i : best_first) {
    if (verdicts[i] == Verdict::open) verdicts[i] = Verdict::kept;
    if (verdicts[i] == Verdict::repeat && greedy) continue;
    check_cancelled();
    for (const std::size_t j : index.meeting(bounds_of(places[i]))) {
      const auto least = detections[j].kind == detections[i].kind ? how.same_kind : how.other_kind;
      if (verdicts[j] != Verdict::open || !least) continue;
      const double overlap =
          (greedy ? outline_overlap : gaussian_overlap)(detections[i].rect, detections[j].rect);
      if (overlap > 0 && overlap >= *least) verdicts[j] = Verdict::repeat;
    }
  }
  std::vector<Detection> kept;
  for (std::size_t i = 0; i < detections.size(); ++i) {
    if (verdicts[i] == Verdict::kept) kept.push_back(detections[i]);
  }
  return kept;
}

std::optional<Box> box_on_picture(const Rect& rect, Size size, double padding) {
  if (is_empty(rect)) return std::nullopt;
  const Bounds seen = cut_to(bounds_of(rect.corners()), size);
  if (seen.width() <= 0 || seen.height() <= 0) return std::nullopt;
  const double growth = 1 + 2 * padding;
  if (rect.angle != 0) {
    return box_from_polygon(
        Rect{rect.centre, rect.width * growth, rect.height * growth, rect.angle}.corners());
  }
  const Point more = Point{seen.width(), seen.height()} * padding;
  const Bounds grown = cut_to(
      {seen.left - more.x, seen.top - more.y, seen.right + more.x, seen.bottom + more.y}, size);
  // What is whole but for the noise of the arithmetic must not lose a pixel.
  const auto whole = [](double value) { return static_cast<int>(value + 1e-6); };
  const Box box{.x = whole(grown.left),
                .y = whole(grown.top),
                .width = whole(grown.width()),
                .height = whole(grown.height())};
  return area(box) > 0 ? std::optional(box) : std::nullopt;
}

}  // namespace octavo

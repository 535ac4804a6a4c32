/// The geometry of a Box. Everything here goes by a box's true outline, whatever its angle.
#pragma once

#include <span>
#include <vector>

#include "geometry/polygon.hpp"
#include "octavo/schema.hpp"

namespace octavo {

Rect rect_of(const Box& box);
inline Quad corners(const Box& box) { return rect_of(box).corners(); }
/// The upright rectangle around the box's corners.
inline Bounds bounds_of(const Box& box) { return bounds_of(corners(box)); }
inline double area(const Box& box) { return static_cast<double>(box.width) * box.height; }
/// ScaleDP's test, as for `onlyRotated`: turned by 3 degrees or more.
inline bool is_rotated(const Box& box) { return std::abs(box.angle) >= 3; }

// These four give no text and score 0. Sizes are at least 1.

/// An upright box, with each edge on the nearest whole pixel.
Box box_from_bounds(const Bounds& bounds);
/// Rounds the size and the origin, halves to even.
Box box_from_rect(const Rect& rect);
/// The smallest box around `points`: see `min_area_rect`. For shapes that say nothing of which way
/// their text runs, as a detector's do.
inline Box box_from_polygon(std::span<const Point> points) {
  return box_from_rect(min_area_rect(points));
}
/// The box around `quad` whose width runs along the quad's top edge, so that a narrow word stays
/// upright and `angle` is the direction of reading. A tilt of under half a pixel counts as none.
Box box_from_quad(const Quad& quad);

// These keep the text and score.

/// `place`, with the text and score of `box`.
Box with_text_of(const Box& box, Box place);
/// The box in another frame.
Box transformed(const Box& box, const Affine& map);
inline Box scaled(const Box& box, double factor) {
  return transformed(box, Affine::scaling(factor, factor));
}
/// Larger by `padding` on each of its four sides.
Box padded(Box box, int padding);

/// Intersection over union; 0 if either is empty.
double iou(const Box& a, const Box& b);
/// The share of `box` that `cover` covers; 0 if either is empty.
double coverage(const Box& box, const Box& cover);

struct LineTolerance {
  double degrees = 10;  ///< The most by which the angles may differ.
  double offset =
      0.5;  ///< The centres lie less than this many mean heights apart, across the line.
};
bool on_same_line(const Box& a, const Box& b, LineTolerance tolerance = {});

/// The smallest box around both that reads the way `a` does, with the higher score, and the texts
/// joined by a space.
Box merged(const Box& a, const Box& b);

/// One pass in list order: each box absorbs the later ones that are on its line and overlap it, as
/// grown so far, by more than `min_iou` (which is not negative).
std::vector<Box> merge_overlapping(std::span<const Box> boxes, double min_iou,
                                   LineTolerance tolerance = {});

}  // namespace octavo

#pragma once

#include "geometry/polygon.hpp"
#include "octavo/pixmap.hpp"

namespace octavo {

/// The nearest whole size, of at least one pixel. Throws Error if it is past the limit.
Size whole_size(double width, double height);
inline Size scaled(Size size, double factor) {
  return whole_size(size.width * factor, size.height * factor);
}
/// From a picture's coordinates at one size to those at another.
inline Affine stretch(Size from, Size to) {
  return Affine::scaling(1.0 * to.width / from.width, 1.0 * to.height / from.height);
}

/// A picture of `size` in which each point shows `to_source` of that point. Bilinear, and averaged
/// where it shrinks by half or more. Beyond its edges, `source` repeats its outermost pixels.
Pixmap warp(const Pixmap& source, const Affine& to_source, Size size);

struct Crop {
  Pixmap pixels;
  Affine to_source;  ///< From the crop's coordinates to those of what it was cut from.
};

/// `quad` (a parallelogram, or nearly) stretched to an upright picture of `size`, with its first
/// corner at the top left. To turn the crop, rotate the quad's corners.
Crop straighten(const Pixmap& source, const Quad& quad, Size size);
/// `rect` at its own size.
inline Crop straighten(const Pixmap& source, const Rect& rect) {
  return straighten(source, rect.corners(), whole_size(rect.width, rect.height));
}

}  // namespace octavo

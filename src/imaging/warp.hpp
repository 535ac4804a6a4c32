#pragma once

#include "geometry/point.hpp"
#include "octavo/pixmap.hpp"

namespace octavo {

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

}  // namespace octavo

#pragma once

#include <span>
#include <vector>

#include "octavo/schema.hpp"

namespace octavo {

/// Each is a share of the box's height.
struct InkLimits {
  double along = 0.75;  ///< The most by which either end grows.
  double across = 0.5;  ///< The most by which the top or the bottom grows.
  double gap = 0.15;    ///< The widest blank that an end grows over.
};

/// The boxes, each grown at its own angle until it covers the glyphs that it cuts, but no further
/// than halfway to a neighbour. Ink is whatever stands out from the paper around the box.
std::vector<Box> fit_to_ink(const Pixmap& grey, std::span<const Box> boxes,
                            const InkLimits& limits);

}  // namespace octavo

/// Finds the lines among boxes that come in no particular order.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "octavo/schema.hpp"

namespace octavo {

/// ScaleDP's typical size: the mean of up to four, and otherwise the commonest in the middle half.
int typical_size(std::vector<int> sizes);
int typical_height(std::span<const Box> boxes);

/// A box's place in a line.
struct Placed {
  std::size_t index = 0;  ///< In the list of boxes.
  double x = 0;           ///< Its top left corner, with the page turned so that it is upright.
  double y = 0;
  double width = 0;
  double height = 0;
};
using Line = std::vector<Placed>;

/// The lines from top to bottom, each from left to right. Text at another angle follows.
///
/// As in ScaleDP, a line ends where the next top edge is more than `tolerance` pixels further down.
/// With 0 it is a third of the typical height, and that rule's mistakes are mended: lines that it
/// would interleave, as on a skewed scan, are pulled apart, and one that it would cut stays whole.
std::vector<Line> find_lines(std::span<const Box> boxes, double tolerance = 0);

/// The indices of the boxes, line by line.
std::vector<std::size_t> reading_order(std::span<const Box> boxes, double tolerance = 0);
/// The boxes themselves, in that order.
std::vector<Box> in_reading_order(std::span<const Box> boxes);

}  // namespace octavo

#pragma once

#include <vector>

#include "geometry/point.hpp"
#include "octavo/pixmap.hpp"

namespace octavo {

/// `crop` without the `headroom` rows at its top and bottom, and without the tails of other lines
/// that reach in through them, which a recogniser would take for accents.
Pixmap without_neighbours(const Pixmap& crop, int headroom);

/// Where the ink lies in a straightened line of text, be it dark on light or light on dark.
class LineInk {
 public:
  explicit LineInk(const Pixmap& line);

  struct Gap {
    int begin = 0;
    int end = 0;

    int width() const { return end - begin; }
  };

  /// The widest run of blank columns between two places; an empty one halfway if there is none.
  Gap widest_gap(double from, double to) const;
  /// Where the ink at `column` ends, going towards `limit`.
  int end_of_ink(int column, int limit) const;
  /// Around the ink in these columns, with the height of the whole line's.
  Bounds bounds(int begin, int end) const;
  /// How many strokes a level line through the letters crosses.
  int strokes() const { return strokes_; }

 private:
  std::vector<bool> inked_;
  int top_ = 0;
  int bottom_ = 0;
  int strokes_ = 0;
};

}  // namespace octavo

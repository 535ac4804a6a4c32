#pragma once

#include <cstdint>

#include "geometry/polygon.hpp"
#include "octavo/pixmap.hpp"

namespace octavo {

/// The least multiple of `stride` that holds `side`.
inline int whole_strides(int side, int stride) { return (side + stride - 1) / stride * stride; }

/// Where a picture lies in a network's input, which it fits without being stretched.
struct Letterbox {
  struct Style {
    std::uint8_t fill = 255;
    bool centred = true;  ///< Otherwise at the top left.
    bool rounds = false;  ///< Otherwise the picture's size is truncated.
  };

  /// The input's size is `limit`, or with a `stride`, the fewest strides that hold the picture.
  Letterbox(Size source, Size limit, Style style, int stride = 0);

  /// The input. `pixels` show the whole picture, at any size.
  Pixmap filled_with(const Pixmap& pixels) const;
  /// From the input's coordinates to the picture's.
  Rect to_source(const Rect& rect) const;

  double scale;
  Size fitted;
  Size input;
  int left = 0;
  int top = 0;
  std::uint8_t fill;
};

}  // namespace octavo

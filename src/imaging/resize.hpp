/// Changes of size, channels and orientation. Each returns its input, shared, if nothing changes.
#pragma once

#include "geometry/point.hpp"
#include "octavo/picture.hpp"

namespace octavo {

/// Averages areas along an axis that shrinks, and is bilinear along one that grows.
Pixmap resize(const Pixmap& source, Size size);

/// Grey is BT.601 luma.
Pixmap with_channels(const Pixmap& source, Channels channels);

/// Both of the above, in the cheaper order.
Pixmap resize(const Pixmap& source, Size size, Channels channels);

/// Turned clockwise by any number of quarter turns; anticlockwise if it is negative.
Pixmap turned(const Pixmap& source, int quarter_turns);

/// Left and right exchanged.
Pixmap mirrored(const Pixmap& source);

/// One of the eight ways to lay a picture down: first the transposition, then the flips.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;

  /// From an EXIF or TIFF tag. A value outside 1 to 8 means upright.
  static Orientation from_exif(int tag);
  /// The one that comes nearest to what `map` does.
  static Orientation nearest(const Affine& map);

  Size of(Size stored) const { return transpose ? Size{stored.height, stored.width} : stored; }
  bool operator==(const Orientation&) const = default;
};

Pixmap oriented(const Pixmap& source, Orientation orientation);

}  // namespace octavo

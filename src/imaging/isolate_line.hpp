#pragma once

#include "octavo/pixmap.hpp"

namespace octavo {

struct IsolatedLine {
  Pixmap pixels;
  bool maybe_several = false;  ///< The crop seems to hold more than one whole line. They all stay.
};

/// A grey crop of one line without the parts of other lines that reach in over its top and bottom
/// edges, as they do into a detector's generous boxes.
IsolatedLine isolate_line(const Pixmap& grey);

}  // namespace octavo

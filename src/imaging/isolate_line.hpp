#pragma once

#include "octavo/pixmap.hpp"

namespace octavo {

/// A grey crop of one line without the parts of other lines that reach in over its top and bottom
/// edges, as they do into a detector's generous boxes.
Pixmap isolate_line(const Pixmap& grey);

}  // namespace octavo

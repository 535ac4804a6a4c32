#pragma once

#include <cstdint>

#include "octavo/pixmap.hpp"

namespace octavo {

enum class Kernel : std::uint8_t { linear, cubic };

/// `source` stretched to `size` as OpenCV's INTER_LINEAR or INTER_CUBIC would, to within a level.
/// Unlike `resize` it steps over pixels where it shrinks, so it is only for networks that were
/// trained on such pictures.
Pixmap interpolated(const Pixmap& source, Size size, Kernel kernel);

}  // namespace octavo

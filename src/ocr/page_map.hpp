#pragma once

#include "ocr/image_model.hpp"

namespace octavo {

/// Whether it is all of one colour, but for noise.
bool is_blank(const Pixmap& pixels);

/// As `core_probabilities`, for a whole page: the detector is spared its blank bands, sees a dark
/// page as its negative, and sees a large one in tiles.
Pixmap page_probabilities(const ImageModel& detector, const Pixmap& page);

}  // namespace octavo

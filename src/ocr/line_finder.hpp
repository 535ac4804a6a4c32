/// Finds the lines of text on a page with a PP-OCR detector.
#pragma once

#include <vector>

#include "ocr/db.hpp"

namespace octavo {

/// The lines, in the pixels of `page`. `resolution` is its dots per inch, or 0 if unknown.
///
/// The detector's cost is that of the pixels that it sees. So it sees the page small, without its
/// blank bands, and then sees again, larger, only the parts whose print proves to be small.
std::vector<TextRegion> find_text_lines(const ImageModel& detector, const Pixmap& page,
                                        double resolution);

}  // namespace octavo

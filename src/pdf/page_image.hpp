/// A PDF page in pixels.
#pragma once

#include <optional>
#include <string>

#include "octavo/schema.hpp"
#include "ports/pdf.hpp"

namespace octavo {

/// The page's size at `resolution`, rounded up as PyMuPDF does. Throws Error if no int holds it.
Size pixel_size(const PdfPage& page, double resolution);

/// From points on the page to pixels of its Image.
Affine to_pixels(const PdfPage& page, double resolution);

/// An Image that is drawn when its pixels are asked for, at any size. A scan's `detail` is its own
/// pixels. That of a poster is less than its size, which may be far past the limit on pixels.
Image page_image(PdfFilePtr file, int index, const PdfPage& page, double resolution,
                 std::string image_type = "file");

struct PageOfPdf {
  PdfFilePtr file;
  int index = 0;
};

/// The page that `image` shows, if it came from `page_image`.
std::optional<PageOfPdf> page_of(const Image& image);

}  // namespace octavo

#pragma once

#include "pdf/document.hpp"
#include "pdf/page.hpp"

namespace octavo::pdf {

/// The result may lie in `source`'s canvas.
Pixmap render_page(const Page& page, const PdfView& view, Source& source, Inspector& inspector);

/// One of the page's images at its stored size, with its mask applied, on white.
Pixmap render_image(const Page& page, const ImageObject& image, Inspector& inspector);

}  // namespace octavo::pdf

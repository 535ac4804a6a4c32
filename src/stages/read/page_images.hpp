#pragma once

#include <string>

#include "imaging/pictures.hpp"
#include "octavo/call.hpp"
#include "pdf/open.hpp"
#include "pdf/page_image.hpp"

namespace octavo {

/// The pages of the call's file: a PDF's at `resolution`, or an image file's at their own pixels.
inline Pages page_images(const Call& call, double resolution, const std::string& image_type) {
  const auto& bytes = call.input<Bytes>();
  if (file_format(bytes) != FileFormat::pdf) {
    const ImageFile file(bytes);
    return {file.frame_count(), [=](int frame, const Call&) -> Outputs {
              return {{checked_image(file, frame, image_type)}};
            }};
  }
  const PdfFilePtr pdf = open_pdf(bytes, call.password());
  return {pdf->page_count(), [=](int page, const Call&) -> Outputs {
            return {{page_image(pdf, page, pdf->page(page), resolution, image_type)}};
          }};
}

}  // namespace octavo

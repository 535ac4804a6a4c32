#include "stages/write/file_pages.hpp"

namespace octavo {
namespace {

struct SingleImageToPdf {
  int resolution = 0;

  static auto describe() {
    return Describe<SingleImageToPdf>("SingleImageToPdf", Group::write,
                                      "Make a PDF page of an image, at the image's own size.")
        .reads<Image>("image")
        .writes<PdfDocument>("pdf")
        .keeps_input(true, true)
        .param("resolution", &SingleImageToPdf::resolution,
               "Dots per inch. 0 takes the image's, or 300 if that is unknown.",
               {.min = 0, .max = 100'000});
  }

  PdfDocument apply(const Call& call) const {
    const auto& image = call.input<Image>();
    const PdfPage page = page_for(image, resolution);
    pdf::Draft draft;
    draft.add_picture_page(pdf::stored_picture(image.picture().encoded()), page.width, page.height);
    return pdf_document(draft.write(), page);
  }
};

const Registration<SingleImageToPdf> registration;

}  // namespace
}  // namespace octavo

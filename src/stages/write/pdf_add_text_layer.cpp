#include "base/fail.hpp"
#include "pdf/open.hpp"
#include "stages/write/file_pages.hpp"
#include "stages/write/layer_change.hpp"

namespace octavo {
namespace {

struct PdfAddTextLayer {
  int resolution = 300;
  std::string imageCol = "image";

  static auto describe() {
    return Describe<PdfAddTextLayer>("PdfAddTextLayer", Group::write,
                                     "Lay invisible text over the words on a PDF's first page.")
        .reads<PdfDocument>("pdf")
        .reads<Document>("text")
        .writes<PdfDocument>("pdf_with_text")
        .reads_failures()
        .keeps_input(true, true)
        .param("resolution", &PdfAddTextLayer::resolution,
               "The dots per inch of the text's boxes, for rows without the image that was read.",
               {.min = 1, .max = 100'000})
        .param("imageCol", &PdfAddTextLayer::imageCol,
               "The image that was read. Its size says where on the page the boxes lie.",
               {.reads = {Kind::image}, .advanced = true});
  }

  /// A page that could not be read keeps its `data` beside the `exception`, so it is not lost.
  PdfDocument apply(const Call& call) const {
    if (call.inputs()[0].is_null()) fail("{}", input_failure(call));
    PdfDocument result = call.input<PdfDocument>();
    if (result.exception.empty()) result.exception = input_failure(call);
    if (!result.exception.empty()) return result;

    const PdfContent content = open_pdf(result.data, call.password())->content(0);
    double width = content.page.width * resolution / 72;
    double height = content.page.height * resolution / 72;
    const Value column = call.optional_input("imageCol");
    if (const auto* image = column.get_if<Image>(); image != nullptr && image->exception.empty()) {
      width = image->width;
      height = image->height;
    }
    const LayerChange change(text_layer(call.input<Document>(1), width, height), content);
    if (!change.needed()) return result;
    pdf::Draft draft(result.data, call.password());
    change.apply(draft, 0);
    result.data = draft.write();
    return result;
  }
};

const Registration<PdfAddTextLayer> registration;

}  // namespace
}  // namespace octavo

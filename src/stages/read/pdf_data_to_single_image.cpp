#include "base/fail.hpp"
#include "octavo/describe.hpp"
#include "stages/image_type.hpp"
#include "stages/read/page_images.hpp"
#include "stages/read/resolution.hpp"

namespace octavo {
namespace {

struct PdfDataToSingleImage : Resolution, ImageType {
  int pageNumber = 0;

  static auto describe() {
    return Describe<PdfDataToSingleImage>("PdfDataToSingleImage", Group::read,
                                          "Render one page of a PDF.")
        .reads<Bytes>("content")
        .writes<Image>("image")
        .frame(Frame::page)
        .keeps_input(false, false)
        .param("pageNumber", &PdfDataToSingleImage::pageNumber, "The page, counting from 0.",
               {.min = 0})
        .params_of<Resolution>()
        .params_of<ImageType>();
  }

  Outputs apply(const Call& call) const {
    const Pages pages = page_images(call, resolution, imageType);
    if (pageNumber >= pages.count) {
      fail("pageNumber is {}, but the file's last page is {}, counting from 0.", pageNumber,
           pages.count - 1);
    }
    return pages.read(pageNumber, call);
  }
};

const Registration<PdfDataToSingleImage> registration;

}  // namespace
}  // namespace octavo

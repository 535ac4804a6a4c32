#include "octavo/describe.hpp"
#include "stages/image_type.hpp"
#include "stages/read/page_images.hpp"
#include "stages/read/resolution.hpp"

namespace octavo {
namespace {

struct PdfToImage : Resolution, ImageType {
  static auto describe() {
    return Describe<PdfToImage>("PdfToImage", Group::read,
                                "Render each page of a PDF. An image file keeps its own pixels.")
        .alias("PdfDataToImage")
        .reads<Bytes>("content")
        .writes<Image>("image")
        .frame(Frame::page)
        .keeps_input(false, false)
        .params_of<Resolution>()
        .params_of<ImageType>();
  }

  Pages pages(const Call& call) const { return page_images(call, resolution, imageType); }
};

const Registration<PdfToImage> registration;

}  // namespace
}  // namespace octavo

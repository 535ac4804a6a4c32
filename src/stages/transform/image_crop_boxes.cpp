#include <optional>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "imaging/pictures.hpp"
#include "imaging/warp.hpp"
#include "octavo/describe.hpp"
#include "stages/bboxes.hpp"
#include "stages/image_type.hpp"

namespace octavo {
namespace {

struct ImageCropBoxes : ImageType {
  int padding = 0;
  int limit = 0;
  bool autoRotate = true;
  bool clockwise = true;
  std::optional<bool> noCrop = true;
  bool returnEmpty = false;
  std::string boxCol;

  static auto describe() {
    using S = ImageCropBoxes;
    return Describe<S>("ImageCropBoxes", Group::transform,
                       "Cut out each box, straightened, as a row.")
        .reads<Image>("image")
        .reads<DetectorOutput, Document>("boxes")
        .writes<Image>("cropped_image")
        .frame(Frame::own)
        .param("padding", &S::padding, "Pixels added on each side of a box.",
               {.min = 0, .max = 10000})
        .param("limit", &S::limit, "How many boxes to cut out; 0 means all.", {.min = 0})
        .param("autoRotate", &S::autoRotate, "Give a portrait crop a quarter turn.")
        .param("clockwise", &S::clockwise, "The direction of that turn.",
               {.typescript = false, .advanced = true})
        .param("noCrop", &S::noCrop,
               "A page without boxes fails if true. If false it is kept whole, or with returnEmpty "
               "gives no row. If unset it fails, or with returnEmpty is kept whole.",
               {.typescript = Value()})
        .param("returnEmpty", &S::returnEmpty, "See noCrop.")
        .param("boxCol", &S::boxCol, "The column for each crop's Box; empty writes none.",
               {.typescript = "box", .writes = Kind::box})
        .params_of<ImageType>();
  }

  Outputs apply(const Call& call) const {
    const auto& image = call.input<Image>();
    std::span<const Box> boxes = bboxes_of(call.inputs().at(1));
    if (boxes.empty()) return without_boxes(image);
    if (limit > 0) boxes = boxes.first(std::min<std::size_t>(limit, boxes.size()));

    const Pixmap page = image.pixels(Channels::native);
    Outputs crops(boxes.size());
    parallel_for(boxes.size(), [&](std::size_t i) {
      crops[i] = {image_from_pixels(crop(page, boxes[i]), image.resolution, imageType),
                  {{"boxCol", boxes[i]}}};
    });
    return crops;
  }

 private:
  Outputs without_boxes(const Image& image) const {
    if (noCrop.value_or(!returnEmpty)) fail("There are no boxes to crop.");
    if (noCrop.has_value() && returnEmpty) return {};
    return {{image, {{"boxCol", nullptr}}}};
  }

  Pixmap crop(const Pixmap& page, const Box& box) const {
    const Pixmap pixels = straighten(page, rect_of(box).padded(padding)).pixels;
    return autoRotate && pixels.height() > pixels.width() ? turned(pixels, clockwise ? 1 : -1)
                                                          : pixels;
  }
};

const Registration<ImageCropBoxes> registration;

}  // namespace
}  // namespace octavo

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "ocr/dbnet.hpp"
#include "octavo/describe.hpp"
#include "stages/picture_model.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

struct DbnetOnnxDetector {
  std::string model = "StabRise/text_detection_dbnet_ml_v0.2";
  double scoreThreshold = 0.3;
  double binaryThreshold = 0.5;
  double unclipRatio = 2.5;
  bool mergeBoxes = true;
  bool onlyRotated = false;
  bool squareInput = true;
  double scaleFactor = 1;
  bool pack = false;
  double packMaxScale = 2;
  int packGutter = 64;
  int device = -1;
  std::string outputType = "DBNetOnnx";

  static auto describe() {
    using Self = DbnetOnnxDetector;
    return Describe<Self>("DbnetOnnxDetector", Group::detect,
                          "Find lines of text, at any angle, with a DBNet model.")
        .alias("DBNetOnnxDetector")
        .reads<Image>("image")
        .writes<DetectorOutput>("boxes")
        .param("model", &Self::model, "A hub repository, a folder or an ONNX file.",
               {.required = true})
        .param("scoreThreshold", &Self::scoreThreshold,
               "Drop lines that are found with less confidence.", {.min = 0, .max = 1})
        .param("binaryThreshold", &Self::binaryThreshold, "A pixel is text above this probability.",
               {.min = 0, .max = 1, .advanced = true})
        .param("unclipRatio", &Self::unclipRatio, "How far to grow the core that the model marks.",
               {.min = 0, .max = 100, .advanced = true})
        .param("mergeBoxes", &Self::mergeBoxes, "Join boxes that overlap on one line.")
        .param("onlyRotated", &Self::onlyRotated, "Keep only rotated boxes.")
        .param("squareInput", &Self::squareInput,
               "Pad the page to the square that the model was trained on. It is slower.",
               {.typescript = false, .advanced = true})
        .param("scaleFactor", &Self::scaleFactor,
               "Resize the page before it is fitted to the model. Boxes stay in its own pixels.",
               {.min = 0.01, .max = 16, .advanced = true})
        .param("pack", &Self::pack,
               "For small pictures: enlarge each by `packMaxScale` at most, and pad it no more "
               "than `packGutter` asks.",
               {.advanced = true})
        .param("packMaxScale", &Self::packMaxScale, "The most that `pack` enlarges a picture.",
               {.min = 0.01, .advanced = true})
        .param("packGutter", &Self::packGutter,
               "With `pack`, half as many white pixels follow a picture on the right and below.",
               {.min = 0, .max = kDbnetSide, .advanced = true})
        .param("device", &Self::device, "-1 for the CPU, or the number of a CUDA device.",
               {.min = -1, .advanced = true})
        .param("outputType", &Self::outputType, "The output's `type`.",
               {.typescript = "dbnet-onnx", .advanced = true});
  }

  DetectorOutput apply(const Call& call) const {
    const auto detector = call.model<ImageModel>(fmt::format("detector {} {}", device, model), [&] {
      return std::make_shared<ImageModel>(picture_model_file(model), device, kImageNet);
    });
    const auto& image = call.input<Image>();
    const double fitting = dbnet_scale(image.size());
    const double scale = pack ? std::min(fitting, packMaxScale) : fitting;
    const Pixmap map = core_probabilities(*detector, input(image, scale));
    std::vector<Box> boxes = dbnet_boxes(db_cores(map, {binaryThreshold, scoreThreshold}),
                                         unclipRatio, scale, image.size());
    if (onlyRotated) std::erase_if(boxes, std::not_fn(is_rotated));
    if (mergeBoxes) boxes = merge_dbnet_boxes(boxes);
    DetectorOutput output{.type = outputType};
    output.bboxes = in_reading_order(boxes);
    return output;
  }

  Pixmap input(const Image& image, double scale) const {
    const Pixmap pixels = dbnet_resized(pixels_for_detector(image, scaleFactor, Channels::native),
                                        image.size(), scale);
    const Size size = pixels.size();
    if (pack) {
      return padded_with_white(pixels, {size.width + packGutter / 2, size.height + packGutter / 2});
    }
    return squareInput ? padded_with_white(pixels, {kDbnetSide, kDbnetSide}) : pixels;
  }
};

const Registration<DbnetOnnxDetector> registration;

}  // namespace
}  // namespace octavo

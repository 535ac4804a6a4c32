#include "octavo/describe.hpp"
#include "stages/detect/yolo.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

struct YoloOnnxTextDetector : YoloFinding {
  YoloOnnxTextDetector() {
    scoreThreshold = 0.2;
    iouThreshold = 0.2;
    habits_ = {.letterbox = {.centred = false}, .red_first = false, .expects_angles = true};
  }

  static auto describe() {
    return Describe<YoloOnnxTextDetector>("YoloOnnxTextDetector", Group::detect,
                                          "Find text, at any angle, with an oriented YOLO model.")
        .reads<Image>("image")
        .writes<DetectorOutput>("boxes")
        .params_of<YoloFinding>();
  }

  DetectorOutput apply(const Call& call) const {
    const DetectorOutput found = YoloFinding::apply(call);
    DetectorOutput output{.type = found.type};
    for (const std::size_t i : reading_order(found.bboxes))
      output.bboxes.push_back(found.bboxes[i]);
    return output;
  }
};

const Registration<YoloOnnxTextDetector> registration;

}  // namespace
}  // namespace octavo

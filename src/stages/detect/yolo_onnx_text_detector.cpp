#include "octavo/describe.hpp"
#include "stages/detect/yolo.hpp"

namespace octavo {
namespace {

struct YoloOnnxTextDetector : YoloFinding {
  YoloOnnxTextDetector() {
    scoreThreshold = 0.2;
    iouThreshold = 0.2;
    habits_ = {.letterbox = {.centred = false},
               .red_first = false,
               .expects_angles = true,
               .finds_text = true};
  }

  static auto describe() {
    return Describe<YoloOnnxTextDetector>("YoloOnnxTextDetector", Group::detect,
                                          "Find text, at any angle, with an oriented YOLO model.")
        .reads<Image>("image")
        .writes<DetectorOutput>("boxes")
        .params_of<YoloFinding>();
  }
};

const Registration<YoloOnnxTextDetector> registration;

}  // namespace
}  // namespace octavo

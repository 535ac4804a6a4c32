#include "octavo/describe.hpp"
#include "stages/detect/yolo.hpp"

namespace octavo {
namespace {

struct YoloDetector : YoloFinding {
  YoloDetector() {
    iouThreshold = 0.7;
    habits_ = {.letterbox = {.fill = 114, .rounds = true}, .ultralytics = true};
  }

  static auto describe() {
    return Describe<YoloDetector>("YoloDetector", Group::detect,
                                  "Find objects with an Ultralytics model, as that library would.")
        .reads<Image>("image")
        .writes<DetectorOutput>("boxes")
        .params_of<YoloFinding>();
  }
};

const Registration<YoloDetector> registration;

}  // namespace
}  // namespace octavo

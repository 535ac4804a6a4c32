/// CraftTextDetector, DocTRTextDetector and FastTextDetector.
#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "library.hpp"
#include "text/lines.hpp"

namespace octavo::python {
namespace {

struct Detector : Library {
  bool onlyRotated = false;

  template <class S>
  static auto declared(const char* name, const char* summary) {
    return Describe<S>(name, Group::detect, summary)
        .template reads<Image>("image")
        .template writes<DetectorOutput>("boxes")
        .template params_of<Library>()
        .param("onlyRotated", &Detector::onlyRotated, "Keep only rotated boxes.");
  }

  DetectorOutput output(const Lines& found, const char* type, int min_side = 0) const {
    std::vector<Box> boxes;
    for (const auto& line : found) boxes.insert(boxes.end(), line.begin(), line.end());
    std::erase_if(boxes, [&](const Box& box) {
      return (onlyRotated && !is_rotated(box)) || std::min(box.width, box.height) < min_side;
    });
    DetectorOutput result{.type = type};
    result.bboxes = in_reading_order(boxes);
    return result;
  }
};

struct CraftTextDetector : Detector {
  std::string model;
  double scoreThreshold = 0.7;
  double textThreshold = 0.4;
  double linkThreshold = 0.4;
  int width = 1280;
  int sizeThreshold = -1;
  bool withRefiner = false;

  static auto describe() {
    using Self = CraftTextDetector;
    return declared<Self>("CraftTextDetector", "Find words, at any angle, with EasyOCR's CRAFT.")
        .param("model", &Self::model, "A folder with craft_mlt_25k.pth; empty means EasyOCR's own.")
        .param("scoreThreshold", &Self::scoreThreshold,
               "A word needs a character with this much confidence.", {.min = 0, .max = 1})
        .param("textThreshold", &Self::textThreshold, "A pixel is text above this score.",
               {.min = 0, .max = 1})
        .param("linkThreshold", &Self::linkThreshold, "Characters join above this score.",
               {.min = 0, .max = 1})
        .param("width", &Self::width, "Shrink the page's long side to so many pixels.", {.min = 32})
        .param("sizeThreshold", &Self::sizeThreshold,
               "Drop boxes with a side of fewer pixels than this.", {.min = -1})
        .param("withRefiner", &Self::withRefiner, "Only false: EasyOCR has no link refiner.",
               {.advanced = true});
  }

  void prepare() const {
    if (withRefiner)
      fail("CRAFT's link refiner is not available. For lines, use PaddleTextDetector.");
  }

  DetectorOutput apply(const Call& call) const {
    const Row options{{"text_threshold", scoreThreshold},
                      {"low_text", textThreshold},
                      {"link_threshold", linkThreshold},
                      {"canvas_size", width}};
    return output(find(call, "easyocr.Craft", {{"folder", model}}, options), "craft",
                  sizeThreshold);
  }
};

struct DoctrDetector : Detector {
  std::string weights;
  double scoreThreshold = 0.1;

  static void params(auto& describe) {  // NOLINT(bugprone-derived-method-shadowing-base-method)
    describe
        .param("weights", &DoctrDetector::weights,
               "A checkpoint file for `model`; empty means the published one.")
        .param("scoreThreshold", &DoctrDetector::scoreThreshold,
               "Drop words that are found with less confidence.", {.min = 0, .max = 1});
  }

  DetectorOutput detect(const Call& call, const std::string& model, const char* type) const {
    const Row chosen{{"architecture", model}, {"weights", weights}, {"upright", !onlyRotated}};
    return output(find(call, "doctr.Detector", chosen, {{"threshold", scoreThreshold}}), type);
  }
};

struct DocTRTextDetector : DoctrDetector {
  std::string model = "db_resnet50";

  static auto describe() {
    return declared<DocTRTextDetector>("DocTRTextDetector", "Find words with docTR.")
        .param("model", &DocTRTextDetector::model, "One of docTR's detection architectures.",
               {.required = true})
        .params_of<DoctrDetector>();
  }
  DetectorOutput apply(const Call& call) const { return detect(call, model, "doctr"); }
};

struct FastTextDetector : DoctrDetector {
  std::string model = "fast_tiny";

  static auto describe() {
    return declared<FastTextDetector>("FastTextDetector", "Find words with docTR's FAST.")
        .param("model", &FastTextDetector::model, "The size of the network.",
               {.choices = {"fast_tiny", "fast_small", "fast_base"}})
        .params_of<DoctrDetector>();
  }
  DetectorOutput apply(const Call& call) const { return detect(call, model, "fast"); }
};

const Registration<CraftTextDetector> craft;
const Registration<DocTRTextDetector> doctr;
const Registration<FastTextDetector> fast;

}  // namespace
}  // namespace octavo::python

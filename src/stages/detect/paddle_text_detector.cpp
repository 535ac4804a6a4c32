#include "geometry/box.hpp"
#include "stages/paddle.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

struct PaddleTextDetector : PaddleModels {
  double scoreThreshold = 0;

  static auto describe() {
    return Describe<PaddleTextDetector>("PaddleTextDetector", Group::detect,
                                        "Find lines of text, at any angle, with PP-OCR.")
        .reads<Image>("image")
        .writes<DetectorOutput>("boxes")
        .keeps_input(true, true)
        .params_of<PaddleModels>()
        .param("scoreThreshold", &PaddleTextDetector::scoreThreshold,
               "Drop lines that are found with less confidence.", {.min = 0, .max = 1});
  }

  DetectorOutput apply(const Call& call) const {
    const Page page = find_lines(call);
    std::vector<Box> boxes;
    for (const TextRegion& line : page.lines) {
      if (line.score < scoreThreshold) continue;
      boxes.push_back(box_from_quad(page.to_image(along_text(line.rect).corners())));
      boxes.back().score = line.score;
    }
    DetectorOutput output{.type = "paddle"};
    output.bboxes = in_reading_order(boxes);
    return output;
  }
};

const Registration<PaddleTextDetector> registration;

}  // namespace
}  // namespace octavo

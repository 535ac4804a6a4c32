#include "geometry/box.hpp"
#include "imaging/draw.hpp"
#include "imaging/edited.hpp"
#include "imaging/warp.hpp"
#include "octavo/describe.hpp"
#include "stages/bboxes.hpp"
#include "stages/image_type.hpp"
#include "stages/recognize/tesseract.hpp"

namespace octavo {
namespace {

/// Turns each line about its centre, so that boxes stay valid.
void turn_in_place(const std::vector<Rect>& lines, Pixmap& page) {
  // All are cut out first, or lines that overlap would be turned twice.
  std::vector<Pixmap> crops;
  crops.reserve(lines.size());
  for (const Rect& line : lines) crops.push_back(straighten(page, line).pixels);
  for (std::size_t i = 0; i < lines.size(); ++i) paste(page, inverted(lines[i]), crops[i]);
}

struct LineOrientationDetector : ImageType, TesseractEngine {
  std::string model;
  std::string orientationCol = "orientations";
  bool correct = true;
  bool onlyRotated = true;
  int padding = 2;

  static auto describe() {
    using S = LineOrientationDetector;
    return Describe<S>("LineOrientationDetector", Group::detect,
                       "Find the lines that are upside down, and turn them on a copy of the page.")
        .reads<Image>("image")
        .reads<DetectorOutput, Document>("boxes")
        .writes<Image>("oriented")
        .keeps_input(true, true)
        .param("model", &S::model,
               "An orientation model; without one, Tesseract reads a doubtful line both ways up.")
        .param("orientationCol", &S::orientationCol,
               R"(The column for each box's "0_degree" or "180_degree".)", {.writes = Kind::list})
        .param("correct", &S::correct, "Turn the inverted lines, besides labelling them.")
        .param("onlyRotated", &S::onlyRotated, "Take level boxes to be the right way up.")
        .param("padding", &S::padding, "Pixels added on each side of a box.",
               {.min = 0, .max = 1000})
        .params_of<ImageType>()
        .params_of<TesseractEngine>();
  }

  Outputs apply(const Call& call) const {
    const auto& image = call.input<Image>();
    const std::vector<Box>& boxes = bboxes_of(call.inputs().at(1));
    std::vector<std::size_t> asked;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (!onlyRotated || is_rotated(boxes[i])) asked.push_back(i);
    }
    std::vector<Rect> lines;
    lines.reserve(asked.size());
    for (const std::size_t i : asked)
      lines.push_back(along_text(rect_of(boxes[i])).padded(padding));

    std::vector<std::string> labels(boxes.size(), "0_degree");
    std::vector<Rect> to_turn;
    const std::vector<double> angles = reading_angles(call, lines);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (std::abs(std::remainder(angles[i] - lines[i].angle, 360)) < 135) continue;
      labels[asked[i]] = "180_degree";
      if (correct) to_turn.push_back(lines[i]);
    }
    const Row extras{{"orientationCol", labels}};
    if (to_turn.empty()) return {{image, extras}};
    const auto edit = [to_turn](Pixmap& page) { turn_in_place(to_turn, page); };
    return {{edited_image(image, Channels::native, edit, imageType), extras}};
  }

 private:
  std::vector<double> reading_angles(const Call& call, const std::vector<Rect>& lines) const {
    std::vector<double> angles(lines.size());
    if (lines.empty()) return angles;
    const auto& image = call.input<Image>();
    if (model.empty()) {
      const auto read = read_page_lines(line_reader(call), image.pixels(Channels::grey), lines);
      for (std::size_t i = 0; i < lines.size(); ++i) angles[i] = read[i].rect.angle;
    } else {
      const OrientationModel classifier(call, model);
      const Pixmap page = image.pixels(Channels::native);
      parallel_for(lines.size(), [&](std::size_t i) {
        angles[i] = lines[i].angle + (classifier.is_inverted(page, lines[i]) ? 180 : 0);
      });
    }
    return angles;
  }
};

const Registration<LineOrientationDetector> registration;

}  // namespace
}  // namespace octavo

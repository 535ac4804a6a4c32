#include "geometry/box.hpp"
#include "imaging/warp.hpp"
#include "stages/paddle.hpp"
#include "stages/recognize/regions.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

struct PaddleRecognizer : Regions, PaddleReading {
  static auto describe() {
    return Describe<PaddleRecognizer>("PaddleRecognizer", Group::recognize,
                                      "Read a detector's boxes, at any angle, with PP-OCR.")
        .reads<Image>("image")
        .reads<DetectorOutput, Document>("boxes")
        .writes<Document>("text")
        .keeps_input(true, true)
        .params_of<PaddleReading>()
        .params_of<Regions>();
  }

  Document apply(const Call& call) const {
    const LineReader reader = line_reader(call);
    return document(has_blocks(call) ? read_regions(call, reader, lines_in_blocks(call))
                                     : read_regions(call, reader),
                    "paddle-recognizer");
  }

 private:
  /// PP-OCR reads one line at a time. Each block is searched alone, so that no line spans two.
  std::vector<Box> lines_in_blocks(const Call& call) const {
    const auto& image = call.input<Image>();
    const std::vector<Box>& blocks = call.input<DetectorOutput>(1).bboxes;
    if (blocks.empty()) return {};
    const Pixmap page = image.pixels(Channels::native);
    std::vector<Box> lines;
    for (const Box& block : blocks) {
      const Crop crop =
          straighten(page, rect_of(block).padded(endPadding * line_height_on(page.size())));
      std::vector<Box> found;
      for (const TextRegion& line : find_lines(call, crop.pixels, image.resolution)) {
        if (!bounds_of(block).holds(crop.to_source(line.rect.centre))) continue;
        found.push_back(box_from_quad(crop.to_source(along_text(line.rect).corners())));
      }
      for (const std::size_t i : reading_order(found)) lines.push_back(found[i]);
    }
    return lines;
  }
};

const Registration<PaddleRecognizer> registration;

}  // namespace
}  // namespace octavo

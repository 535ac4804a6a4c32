#include "geometry/box.hpp"
#include "stages/format.hpp"
#include "stages/paddle.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

struct PaddleTextRecognizer : Format, PaddleReading {
  double scoreThreshold = 0.5;
  std::string boxLevel = "word";

  static auto describe() {
    return Describe<PaddleTextRecognizer>("PaddleTextRecognizer", Group::recognize,
                                          "Find and read a page's text with PP-OCR.")
        .reads<Image>("image")
        .writes<Document>("text")
        .keeps_input(true, true)
        .params_of<PaddleReading>()
        .params_of<Format>()
        .param("scoreThreshold", &PaddleTextRecognizer::scoreThreshold,
               "Drop lines that are read with less confidence.", {.min = 0, .max = 1})
        .param("boxLevel", &PaddleTextRecognizer::boxLevel,
               "Give a box for each word, or for each line.", {.choices = {"word", "region"}});
  }

  Document apply(const Call& call) const {
    const Page page = find_lines(call);
    const LineReader reader = line_reader(call);
    std::vector<LineOnPage> lines(page.lines.size());
    parallel_for(lines.size(), [&](std::size_t i) {
      Rect rect = along_text(page.lines[i].rect);
      rect.width += 0 * rect.height;
      rect.height *= 1;
      lines[i] = read_either_way(reader, page.pixels, rect);
    });
    std::erase_if(lines, [&](const LineOnPage& line) {
      return line.reading.words.empty() || line.reading.score < scoreThreshold;
    });
    std::vector<Box> regions;
    for (const LineOnPage& line : lines) {
      regions.push_back(transformed(region_box(line, line.rect), page.to_image));
    }
    std::vector<Box> boxes;
    for (const std::size_t i : reading_order(regions)) {
      const std::vector<Box> line =
          boxLevel == "word" ? word_boxes(lines[i], page.to_image) : std::vector{regions[i]};
      boxes.insert(boxes.end(), line.begin(), line.end());
    }
    return document(std::move(boxes), "ocr");
  }
};

const Registration<PaddleTextRecognizer> registration;

}  // namespace
}  // namespace octavo

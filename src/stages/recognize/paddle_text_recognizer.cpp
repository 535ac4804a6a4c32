#include <numeric>

#include "geometry/box.hpp"
#include "stages/format.hpp"
#include "stages/paddle.hpp"
#include "text/page_order.hpp"

namespace octavo {
namespace {

struct PaddleTextRecognizer : Format, PaddleReading {
  double scoreThreshold = 0.5;
  std::string boxLevel = "word";
  std::string strategy = "per-box";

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
               "Give a box for each word, or for each line.", {.choices = {"word", "region"}})
        .param("strategy", &PaddleTextRecognizer::strategy,
               "With `boxLevel` region, anything but per-box joins the regions on each line.",
               {.choices = {"per-box", "per-line", "cross-line"}, .advanced = true});
  }

  Document apply(const Call& call) const {
    const Page page = find_lines(call);
    std::vector<LineOnPage> lines = read_lines(call, page.pixels, page.lines);
    std::erase_if(lines, [&](const LineOnPage& line) {
      return line.reading.words.empty() || line.reading.score < scoreThreshold;
    });
    std::vector<Words> runs;
    runs.reserve(lines.size());
    for (const LineOnPage& line : lines) {
      runs.push_back(boxLevel == "word"
                         ? word_boxes(line, page.to_image)
                         : Words{transformed(region_box(line, line.rect), page.to_image)});
    }
    std::vector<Words> ordered = lines_in_order(std::move(runs));
    if (boxLevel == "region" && strategy != "per-box") {
      for (Words& line : ordered)
        line = {std::accumulate(line.begin() + 1, line.end(), line[0], merged)};
    }
    return document(document_of_lines(std::move(ordered)).bboxes, "ocr");
  }
};

const Registration<PaddleTextRecognizer> registration;

}  // namespace
}  // namespace octavo

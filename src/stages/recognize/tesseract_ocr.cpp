#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "imaging/resize.hpp"
#include "imaging/warp.hpp"
#include "octavo/describe.hpp"
#include "stages/format.hpp"
#include "stages/recognize/bypass.hpp"
#include "stages/recognize/tesseract.hpp"

namespace octavo {
namespace {

constexpr int kAutomaticLayout = 3;

/// The mean over characters, so that specks which were read as punctuation count for little.
double mean_score(const std::vector<Box>& words) {
  double sum = 0;
  double bytes = 0;
  for (const Box& word : words) {
    sum += word.score * static_cast<double>(word.text.size());
    bytes += static_cast<double>(word.text.size());
  }
  return words.empty() ? 0 : sum / bytes;
}

struct TesseractOcr : Format, TesseractEngine, Bypass {
  double scoreThreshold = 0.5;
  double scaleFactor = 1;
  int psm = kAutomaticLayout;
  std::string outputType = "text";

  static auto describe() {
    return Describe<TesseractOcr>("TesseractOcr", Group::recognize,
                                  "Read a page's words and their boxes with Tesseract.")
        .reads<Image>("image")
        .writes<Document>("text")
        .params_of<TesseractEngine>()
        .params_of<Format>()
        .param("scoreThreshold", &TesseractOcr::scoreThreshold,
               "Drop words that are read with less confidence.", {.min = 0, .max = 1})
        .param("scaleFactor", &TesseractOcr::scaleFactor,
               "Resize the page before reading it. Boxes stay in the image's own pixels.",
               {.min = 0.01, .max = 16})
        .param("psm", &TesseractOcr::psm,
               "Page segmentation mode, such as 3 automatic, 6 one block, 7 one line, 11 sparse.",
               {.min = 1, .max = 13})
        .params_of<Bypass>()
        .param("outputType", &TesseractOcr::outputType, "The Document's `type`.",
               {.typescript = "tesseract", .advanced = true});
  }

  void prepare() {  // NOLINT(bugprone-derived-method-shadowing-base-method)
    TesseractEngine::prepare();
    if (psm == 2) fail("psm 2 finds the layout but reads no text. Use 3.");
  }

  Document apply(const Call& call) const {
    if (const auto known = known_text(call)) return *known;

    const auto& image = call.input<Image>();
    const auto tesseract = engine(call);
    const Pixmap page = tesseract_page(image, scaleFactor);
    Affine to_image = stretch(page.size(), image.size());
    std::vector<Box> words = read_words(*tesseract, page, psm);

    // An inverted page reads as nonsense, with a mean score of 0.3 to 0.45.
    constexpr double kDoubtful = 0.55;
    constexpr double kClearlyBetter = 0.15;
    if (psm == kAutomaticLayout && !words.empty() && mean_score(words) < kDoubtful) {
      std::vector<Box> inverted = read_words(*tesseract, turned(page, 2), psm);
      if (inverted.size() * 2 >= words.size() &&
          mean_score(inverted) > mean_score(words) + kClearlyBetter) {
        words = std::move(inverted);
        to_image = to_image.then({-1, 0, 0, -1, 1.0 * image.width, 1.0 * image.height});
      }
    }

    std::erase_if(words, [&](const Box& word) { return word.score < scoreThreshold; });
    for (Box& word : words) word = transformed(word, to_image);
    return document(std::move(words), outputType);
  }
};

const Registration<TesseractOcr> registration;

}  // namespace
}  // namespace octavo

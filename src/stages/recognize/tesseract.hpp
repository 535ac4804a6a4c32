/// What the stages that run Tesseract share.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "octavo/spec.hpp"
#include "ports/tesseract.hpp"
#include "stages/recognize/line_reader.hpp"

namespace octavo {

/// The process's engines for these options.
std::shared_ptr<const Tesseract> shared_tesseract(const Call& call,
                                                  const TesseractOptions& options);

/// The page in grey, `scale` times the Image's size; but with a `scale` of 1, a sharp scan is not
/// enlarged. Throws Error if Tesseract cannot take that size.
Pixmap tesseract_page(const Image& image, double scale = 1);

/// The words of a picture in Tesseract's reading order, with scores from 0 to 1.
std::vector<Box> read_words(const Tesseract& tesseract, const Pixmap& grey, int psm);

/// The parameters that choose an engine.
struct TesseractEngine {
  std::vector<std::string> lang{"eng"};
  int oem = 3;
  std::string tessDataPath;
  int tessLib = 1;

  static void params(auto& describe) {
    describe
        .param("lang", &TesseractEngine::lang, R"(Languages, each as "fra", "fr" or "French".)",
               {.required = true})
        .param("oem", &TesseractEngine::oem, "Engine: 0 legacy, 1 LSTM, 2 both, 3 the data's own.",
               {.min = 0, .max = 3, .advanced = true})
        .param("tessDataPath", &TesseractEngine::tessDataPath,
               "The folder of .traineddata files; empty means the system's.", {.advanced = true})
        .param("tessLib", &TesseractEngine::tessLib,
               "ScaleDP's choice of Python wrapper. Both values run Tesseract in process.",
               {.min = 0, .max = 1, .advanced = true});
  }

  void prepare();
  std::shared_ptr<const Tesseract> engine(const Call& call) const;
  LineReader line_reader(const Call& call) const;
};

}  // namespace octavo

#include "ocr/presets.hpp"
#include "octavo/describe.hpp"
#include "stages/recognize/tesseract.hpp"

namespace octavo {
namespace {

struct TesseractScriptDetector {
  double scoreThreshold = 0;
  std::string tessDataPath;

  static auto describe() {
    return Describe<TesseractScriptDetector>(
               "TesseractScriptDetector", Group::detect,
               "Find a page's script and rotation, and the PP-OCR presets that read it.")
        .reads<Image>("image")
        .writes<ScriptOutput>("script")
        .keeps_input(true, true)
        .param("scoreThreshold", &TesseractScriptDetector::scoreThreshold,
               "Below this confidence (usually 1 to 20), the script is unknown.", {.min = 0})
        .param("tessDataPath", &TesseractScriptDetector::tessDataPath,
               "The folder of osd.traineddata; empty means the system's.", {.advanced = true});
  }

  ScriptOutput apply(const Call& call) const {
    const auto tesseract =
        shared_tesseract(call, {.languages = {"osd"}, .oem = 0, .data_path = tessDataPath});
    const auto reading = tesseract->detect_script(tesseract_page(call.input<Image>()));
    if (!reading) return {};
    const std::string script = reading->script_confidence < scoreThreshold ? "" : reading->script;
    return {.script = script,
            .script_confidence = reading->script_confidence,
            .orientation_degrees = reading->orientation_degrees,
            .orientation_confidence = reading->orientation_confidence,
            .presets = presets_for_script(script)};
  }
};

const Registration<TesseractScriptDetector> registration;

}  // namespace
}  // namespace octavo

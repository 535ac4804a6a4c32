#include "octavo/describe.hpp"
#include "stages/recognize/regions.hpp"
#include "stages/recognize/tesseract.hpp"

namespace octavo {
namespace {

struct TesseractRecognizer : Regions, TesseractEngine {
  std::string outputType = "text";

  TesseractRecognizer() { boxLevel = "region"; }

  static auto describe() {
    return Describe<TesseractRecognizer>("TesseractRecognizer", Group::recognize,
                                         "Read a detector's boxes, at any angle, with Tesseract.")
        .reads<Image>("image")
        .reads<DetectorOutput, Document>("boxes")
        .writes<Document>("text")
        .params_of<TesseractEngine>()
        .params_of<Regions>()
        .param("outputType", &TesseractRecognizer::outputType, "The Document's `type`.",
               {.typescript = "tesseract-recognizer", .advanced = true});
  }

  Document apply(const Call& call) const {
    return document(read_regions(call, line_reader(call)), outputType);
  }
};

const Registration<TesseractRecognizer> registration;

}  // namespace
}  // namespace octavo

#include "stages/paddle.hpp"
#include "stages/recognize/regions.hpp"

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
    return document(read_regions(call, line_reader(call)), "paddle-recognizer");
  }
};

const Registration<PaddleRecognizer> registration;

}  // namespace
}  // namespace octavo

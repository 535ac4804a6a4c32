/// YoloOnnxDetector, and the two stages that only give it other defaults.
#include "octavo/describe.hpp"
#include "stages/detect/yolo.hpp"

namespace octavo {
namespace {

struct YoloOnnxDetector : YoloFinding {
  YoloOnnxDetector() {
    scoreThreshold = 0.2;
    orderByClass = true;
  }

  static auto describe() {
    return described<YoloOnnxDetector>("YoloOnnxDetector",
                                       "Find objects with a YOLO model, and label them.", "yolo")
        .writes<DetectorOutput>("boxes");
  }

  template <class S>
  static Describe<S> described(const char* name, const char* summary, const char* typescript_type) {
    return Describe<S>(name, Group::detect, summary)
        .template reads<Image>("image")
        .template params_of<YoloFinding>()
        .param("orderByClass", &S::orderByClass, "List the boxes by class, and then by score.",
               {.typescript = false, .advanced = true})
        .param("unnamedPrefix", &S::unnamedPrefix,
               "A class without a name is labelled with this and its number.",
               {.typescript = "class_", .advanced = true})
        .param("outputType", &S::outputType, "The output's `type`.",
               {.typescript = typescript_type, .advanced = true});
  }
};

struct SignatureDetector : YoloOnnxDetector {
  SignatureDetector() {
    model = "StabRise/signature_detection";
    labels = {"signature"};
  }

  static auto describe() {
    return described<SignatureDetector>("SignatureDetector", "Find handwritten signatures.",
                                        "signature")
        .writes<DetectorOutput>("signatures");
  }
};

struct FaceDetector : YoloOnnxDetector {
  FaceDetector() {
    model = "StabRise/face_detection";
    labels = {"face"};
  }

  static auto describe() {
    return described<FaceDetector>("FaceDetector", "Find faces.", "face")
        .writes<DetectorOutput>("boxes", "faces");
  }
};

const Registration<YoloOnnxDetector> objects;
const Registration<SignatureDetector> signatures;
const Registration<FaceDetector> faces;

}  // namespace
}  // namespace octavo

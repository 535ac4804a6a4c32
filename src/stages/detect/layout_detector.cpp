#include "base/fail.hpp"
#include "octavo/describe.hpp"
#include "stages/detect/objects.hpp"
#include "stages/picture_model.hpp"
#include "vision/layout_model.hpp"

namespace octavo {
namespace {

/// PaddleOCR's name for a model stands for the repository of its ONNX export.
std::string source_of(const std::string& model) {
  const bool paddles =
      model.starts_with("PP-Doc") || model.starts_with("PicoDet") || model.starts_with("RT-DETR");
  if (!paddles || model.find_first_of("/.") != std::string::npos) return model;
  return "PaddlePaddle/" + model + (model.ends_with("_onnx") ? "" : "_onnx");
}

std::shared_ptr<LayoutModel> load(const std::string& model, int device) {
  const std::optional<Bytes> file = optional_model_file(model, "inference.yml");
  const Bytes graph = picture_model_file(model);
  if (!file) {
    fail(
        "The model has no inference.yml, which holds its labels. Give a folder or a repository "
        "with both that and inference.onnx.");
  }
  const Bytes settings = file->load();
  return std::make_shared<LayoutModel>(graph, settings.view(), device);
}

struct LayoutDetector : ObjectFinding {
  LayoutDetector() { model = "PP-DocLayout_plus-L"; }

  static auto describe() {
    return Describe<LayoutDetector>(
               "LayoutDetector", Group::detect,
               "Find and label a page's titles, paragraphs, tables and figures, with PP-DocLayout.")
        .reads<Image>("image")
        .writes<DetectorOutput>("layout_boxes")
        .params_of<ObjectFinding>();
  }

  void prepare() const {
    if (onlyRotated) fail("Layout regions are upright, so onlyRotated would keep none.");
  }

  DetectorOutput apply(const Call& call) const {
    const std::string source = source_of(model);
    const auto layout = call.model<LayoutModel>(fmt::format("layout {} {}", device, source),
                                                [&] { return load(source, device); });
    check_white_list(layout->names());
    const auto& image = call.input<Image>();
    const Pixmap pixels = pixels_for_detector(image, scaleFactor, Channels::native);
    DetectorOutput output{.type = "layout"};
    for (const auto& [rect, score, kind] : layout->regions(pixels, image.size(), scoreThreshold)) {
      std::optional<Box> box = box_on_picture(rect, image.size());
      if (!box) continue;
      box->text = layout->names()[kind];
      box->score = score;
      if (wants(*box)) output.bboxes.push_back(std::move(*box));
    }
    return output;
  }
};

const Registration<LayoutDetector> registration;

}  // namespace
}  // namespace octavo

#include "stages/detect/yolo.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "stages/picture_model.hpp"
#include "text/lines.hpp"
#include "vision/yolo_model.hpp"

namespace octavo {
namespace {

constexpr std::string_view kHowToExport =
    "Octavo runs ONNX files. `yolo export model=best.pt format=onnx`, from the package "
    "ultralytics, makes best.onnx of PyTorch weights; give that as the model.";

/// For a graph that takes any size.
constexpr Size kScaleDpSize{960, 960};
constexpr Size kUltralyticsSize{640, 640};

Bytes yolo_file(const std::string& model) {
  if (std::optional<Bytes> found = optional_picture_model_file(model)) return *found;
  try {
    return model_file(model, "model.onnx");
  } catch (const Error& error) {
    fail("{} {}", error.what(), kHowToExport);
  }
}

}  // namespace

void YoloFinding::prepare() const {
  if (model.ends_with(".pt") || model.ends_with(".pth")) {
    fail("The model holds PyTorch weights. {}", kHowToExport);
  }
}

DetectorOutput YoloFinding::apply(const Call& call) const {
  const auto yolo = call.model<YoloModel>(fmt::format("yolo {} {}", device, model), [&] {
    return std::make_shared<YoloModel>(yolo_file(model), device);
  });
  const std::vector<std::string> names = names_for(*yolo);
  // A model that names no class may have more of them than there are labels.
  check_white_list(names, yolo->names().empty() ? std::optional(unnamedPrefix) : std::nullopt);

  const auto& image = call.input<Image>();
  const Letterbox letterbox = letterbox_for(*yolo, image.size());
  const Tensor tensor =
      yolo->run(letterbox.filled_with(pixels_for_detector(image, scaleFactor, yolo->channels())),
                habits_.red_first);
  const bool oriented = is_oriented(*yolo, tensor);
  auto [found, finished] = read_yolo_output(tensor,
                                            {.input = letterbox.input,
                                             .classes = yolo->names().size(),
                                             .labels = labels.size(),
                                             .finished = yolo->finishes(),
                                             .oriented = oriented},
                                            scoreThreshold);
  if (!(finished && habits_.ultralytics)) {
    using enum Suppression::Rule;
    found = without_repeats(std::move(found),
                            {.same_kind = iouThreshold,
                             .rule = oriented && habits_.ultralytics ? probabilistic : greedy});
  }
  std::ranges::stable_sort(found, {}, [&](const Detection& one) {
    return std::tuple(orderByClass ? one.kind : 0, -one.score);
  });

  DetectorOutput output{.type = outputType};
  for (const auto& [rect, score, kind] : found) {
    std::optional<Box> box = box_on_picture(letterbox.to_source(rect), image.size(), padding / 100);
    if (!box) continue;
    box->text = kind < std::ssize(names) ? names[kind] : unnamedPrefix + std::to_string(kind);
    box->score = score;
    if (wants(*box)) output.bboxes.push_back(std::move(*box));
  }
  if (habits_.finds_text) output.bboxes = in_reading_order(output.bboxes);
  return output;
}

Letterbox YoloFinding::letterbox_for(const YoloModel& yolo, Size page) const {
  const Size asked{imageSize, imageSize};
  if (const std::optional<Size> fixed = yolo.fixed_size()) {
    if (imageSize > 0 && asked != *fixed) {
      fail("imageSize is {}, but the model takes only {} by {}. Export it with dynamic=True.",
           imageSize, fixed->width, fixed->height);
    }
    return {page, *fixed, habits_.letterbox};
  }
  const Size usual =
      habits_.ultralytics ? yolo.intended_size().value_or(kUltralyticsSize) : kScaleDpSize;
  const auto [width, height] = imageSize > 0 ? asked : usual;
  const int stride = yolo.stride();
  return {page,
          {whole_strides(width, stride), whole_strides(height, stride)},
          habits_.letterbox,
          habits_.ultralytics ? stride : 0};
}

std::vector<std::string> YoloFinding::names_for(const YoloModel& yolo) const {
  std::vector<std::string> names = yolo.names();
  names.resize(std::max(names.size(), labels.size()));
  std::ranges::copy(labels, names.begin());
  return names;
}

bool YoloFinding::is_oriented(const YoloModel& yolo, const Tensor& output) const {
  const bool presumed = habits_.expects_angles && yolo.names().size() < 2 &&
                        output.shape.size() == 3 && output.shape[1] == 6;
  const bool oriented = yolo.task().empty() ? task == "obb" || presumed : yolo.task() == "obb";
  if (!oriented && (onlyRotated || task == "obb")) {
    fail("The model gives only upright boxes. Leave out {}.", onlyRotated ? "onlyRotated" : "task");
  }
  return oriented;
}

}  // namespace octavo

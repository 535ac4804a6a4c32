#include "vision/yolo_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/yaml.hpp"
#include "nn/half.hpp"
#include "nn/onnx_notes.hpp"
#include "ocr/image_model.hpp"

namespace octavo {
namespace {

/// The entries that Ultralytics and YOLOv5 write. Each is a Python literal, which YAML also reads.
Value yolo_metadata(const OnnxNotes& notes) {
  Row entries;
  for (const char* key : {"names", "task", "imgsz", "stride", "end2end", "args"}) {
    const auto found = notes.metadata.find(key);
    if (found == notes.metadata.end()) continue;
    entries.set(key, parse_yaml(found->second, fmt::format("the model's \"{}\"", key)));
  }
  return entries;
}

template <class From, class To>
Tensor converted(const Tensor& tensor, Element element, auto convert) {
  const Tensor result = Tensor::allocate(element, tensor.shape);
  std::ranges::transform(tensor.values<From>(), result.values<To>().begin(), convert);
  return result;
}

}  // namespace

YoloModel::YoloModel(const Bytes& onnx, int device) {
  const Bytes file = onnx.load();
  const OnnxNotes notes = read_onnx_notes(file.view());
  read_metadata(yolo_metadata(notes));
  halves_ = notes.input == Element::float16;
  network_ = load_network(file, {.device = device});
  if (network_->inputs().size() != 1) {
    fail("The model has {} inputs, where YOLO has one picture.", network_->inputs().size());
  }
  const std::vector<std::int64_t>& shape = network_->inputs()[0].shape;
  if (shape.size() != 4 || shape[0] > 1 || shape[1] > 3 || shape[1] == 2) {
    fail("The model takes [{}], where YOLO takes [1, 3, height, width]. Export it with batch=1.",
         fmt::join(shape, ", "));
  }
  grey_ = shape[1] == 1;
  if (shape[2] > 0 && shape[3] > 0) {
    fixed_size_ = {detector_side(static_cast<double>(shape[3])),
                   detector_side(static_cast<double>(shape[2]))};
  }
}

void YoloModel::read_metadata(const Value& metadata) {
  // A list, or a dictionary by number.
  const Value names = metadata["names"];
  for (Value name; !(name = names[std::to_string(names_.size())]).is_null();) {
    names_.push_back(name.get<std::string>());
  }
  task_ = setting(metadata, "task", "");
  if (task_ == "classify") fail("The model classifies whole pictures, and finds no boxes.");
  finishes_ =
      setting(metadata, "end2end", "") == "True" || setting(metadata["args"], "nms", "") == "True";
  if (const Value size = metadata["imgsz"]; size.kind() == Kind::list) {
    intended_size_ = {detector_side(yaml_number(size["1"])), detector_side(yaml_number(size["0"]))};
  }
  if (const Value stride = metadata["stride"]; stride.kind() == Kind::string) {
    stride_ = detector_side(yaml_number(stride));
  }
}

Tensor YoloModel::run(const Pixmap& input, bool red_first) const {
  Tensor tensor = image_tensor(input, {{0, 0, 0}, {1, 1, 1}, red_first});
  if (grey_) tensor.shape[1] = 1;  // The three planes are the same.
  if (halves_) tensor = converted<float, std::uint16_t>(tensor, Element::float16, half_of_float);
  const NamedTensor named{network_->inputs()[0].name, tensor};
  Tensor output = network_->run({&named, 1}).at(0);
  if (output.element != Element::float16) return output;
  return converted<std::uint16_t, float>(output, Element::float32, float_of_half);
}

}  // namespace octavo

#include "vision/layout_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/yaml.hpp"
#include "geometry/box.hpp"
#include "vision/region_order.hpp"

namespace octavo {
namespace {

/// The numbers of a region. Only PP-DocLayoutV2 and later give an order.
enum Field : std::uint8_t { kKind, kScore, kLeft, kTop, kRight, kBottom, kOrder };

Tensor height_and_width(double height, double width) {
  return Tensor::of(Element::float32, {1, 2},
                    std::vector{static_cast<float>(height), static_cast<float>(width)});
}

[[noreturn]] void unsupported(std::string_view what) {
  fail("The model's inference.yml asks for {}, which no layout model that Octavo knows does.",
       what);
}

}  // namespace

LayoutModel::LayoutModel(const Bytes& onnx, std::string_view settings, int device) {
  const Value parsed = parse_yaml(settings, "the model's inference.yml");
  for (const Value& name : setting(parsed, "label_list", List{})) {
    names_.push_back(name.get<std::string>());
  }
  for (const Value& step : setting(parsed, "Preprocess", List{})) read_step(step);
  if (names_.empty() || input_ == Size{}) {
    fail(
        "The model's inference.yml is not a layout model's: it lacks label_list or a Resize step.");
  }
  suppresses_ = setting(parsed, "layout_nms", "") == "true";
  network_ = load_network(onnx, {.device = device});
}

void LayoutModel::read_step(const Value& step) {
  const std::string type = setting(step, "type", "");
  if (type == "Resize") {
    const Value size = step["target_size"];
    input_ = {detector_side(yaml_number(size["1"])), detector_side(yaml_number(size["0"]))};
    if (setting(step, "keep_ratio", "false") != "false") unsupported("keep_ratio");
    // OpenCV's numbers.
    const std::string interpolation = setting(step, "interp", "1");
    if (interpolation != "1" && interpolation != "2") unsupported("interp " + interpolation);
    kernel_ = interpolation == "1" ? Kernel::linear : Kernel::cubic;
  } else if (type == "NormalizeImage") {
    const double unit = setting(step, "is_scale", "true") == "true" ? 1 : 255;
    const bool plain = setting(step, "norm_type", "") == "none";
    for (int c = 0; c < 3; ++c) {
      const auto figure = [&](const char* name, double otherwise) {
        return static_cast<float>((plain ? otherwise : yaml_number(step[name][std::to_string(c)])) /
                                  unit);
      };
      normalization_.mean[c] = figure("mean", 0);
      normalization_.deviation[c] = figure("std", 1);
    }
  } else if (type == "PadStride") {
    const int stride = detector_side(std::max(1.0, yaml_number(step["stride"])));
    if (input_.width % stride != 0 || input_.height % stride != 0) unsupported("padding");
  } else if (type != "Permute") {
    unsupported("the step " + type);
  }
}

Tensor LayoutModel::run(const Pixmap& pixels, Size size) const {
  std::vector<NamedTensor> inputs;
  for (const auto& [name, shape] : network_->inputs()) {
    if (name == "image") {
      inputs.push_back({name, image_tensor(interpolated(pixels, input_, kernel_), normalization_)});
    } else if (name == "im_shape") {
      inputs.push_back({name, height_and_width(input_.height, input_.width)});
    } else if (name == "scale_factor") {
      inputs.push_back({name, height_and_width(1.0 * input_.height / size.height,
                                               1.0 * input_.width / size.width)});
    } else {
      fail(
          "The model has the input \"{}\", so it is not PP-DocLayout's kind. For a YOLO model, "
          "use YoloDetector.",
          name);
    }
  }
  Tensor output = network_->run(inputs).at(0);
  if (output.element != Element::float32 || output.shape.size() != 2 || output.shape[1] < kOrder) {
    fail(
        "The model's output of shape [{}] is no list of regions. Export it with its "
        "post-processing.",
        fmt::join(output.shape, ", "));
  }
  return output;
}

std::vector<Detection> LayoutModel::regions(const Pixmap& pixels, Size size,
                                            double threshold) const {
  const Tensor output = run(pixels, size);
  const auto fields = static_cast<std::size_t>(output.shape[1]);
  std::vector<std::span<const float>> rows;
  for (std::size_t at = 0; at < output.count(); at += fields) {
    const auto row = output.values<const float>().subspan(at, fields);
    // A class of -1 stands for no region.
    if (row[kScore] >= static_cast<float>(threshold) && row[kKind] >= 0) rows.push_back(row);
  }
  const bool ordered = fields > kOrder;
  if (ordered) std::ranges::stable_sort(rows, {}, [](auto row) { return row[kOrder]; });

  std::vector<Detection> found;
  for (const auto row : rows) {
    if (row[kKind] >= static_cast<float>(names_.size())) {
      fail(
          "The model gives class {}, but its inference.yml has {} labels. Take both files from "
          "one model.",
          row[kKind], names_.size());
    }
    found.push_back({rect_between({row[kLeft], row[kTop]}, {row[kRight], row[kBottom]}),
                     row[kScore], static_cast<int>(row[kKind])});
  }
  // PaddleX's figures.
  if (suppresses_)
    found = without_repeats(std::move(found), {.same_kind = 0.6, .other_kind = 0.98});
  std::erase_if(found, [&](const Detection& one) { return !box_on_picture(one.rect, size); });
  drop_page_sized_pictures(found, size);
  return ordered ? found : in_reading_order(std::move(found));
}

/// The models take many a scan for one picture, besides finding what is on it. PaddleX leaves that
/// picture out, at these shares of the page.
void LayoutModel::drop_page_sized_pictures(std::vector<Detection>& regions, Size size) const {
  const double most = (size.width > size.height ? 0.82 : 0.93) * size.width * size.height;
  const auto is_page = [&](const Detection& region) {
    return names_[region.kind] == "image" &&
           area(box_on_picture(region.rect, size).value_or(Box{})) > most;
  };
  if (!std::ranges::all_of(regions, is_page)) std::erase_if(regions, is_page);
}

}  // namespace octavo

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "imaging/interpolate.hpp"
#include "ocr/image_model.hpp"
#include "octavo/row.hpp"
#include "vision/detection.hpp"

namespace octavo {

/// A detector as PaddleDetection exports it, such as PP-DocLayout. Any thread may use it.
class LayoutModel {
 public:
  /// `settings` is its inference.yml.
  LayoutModel(const Bytes& onnx, std::string_view settings, int device);

  const std::vector<std::string>& names() const { return names_; }

  /// The regions that score at least `threshold`, on a page of `size` that `pixels` show. They are
  /// in reading order: the model's own, if it gives one.
  std::vector<Detection> regions(const Pixmap& pixels, Size size, double threshold) const;

 private:
  void read_step(const Value& step);
  Tensor run(const Pixmap& pixels, Size size) const;
  void drop_page_sized_pictures(std::vector<Detection>& regions, Size size) const;

  std::unique_ptr<const Network> network_;
  std::vector<std::string> names_;
  Size input_;
  Kernel kernel_ = Kernel::cubic;
  /// Unless a step says otherwise, values stay between 0 and 255.
  Normalization normalization_{{0, 0, 0}, {1 / 255.0F, 1 / 255.0F, 1 / 255.0F}, true};
  bool suppresses_ = false;
};

}  // namespace octavo

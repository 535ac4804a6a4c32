#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "octavo/row.hpp"
#include "ports/inference.hpp"
#include "vision/letterbox.hpp"
#include "vision/yolo_output.hpp"

namespace octavo {

/// A YOLO graph, and what its exporter noted in it. Any thread may use it.
class YoloModel {
 public:
  /// Throws Error unless it takes one picture.
  YoloModel(const Bytes& onnx, int device);

  /// The classes; empty if the file does not name them.
  const std::vector<std::string>& names() const { return names_; }
  /// Ultralytics' word for it, such as "detect", "obb" or "pose"; "" if the file does not say.
  const std::string& task() const { return task_; }
  /// The size that the graph demands, if it does.
  std::optional<Size> fixed_size() const { return fixed_size_; }
  /// The size that it was exported for, if the file says.
  std::optional<Size> intended_size() const { return intended_size_; }
  /// The sides of an input are multiples of this.
  int stride() const { return stride_; }
  Channels channels() const { return grey_ ? Channels::grey : Channels::native; }
  /// Whether the file says that the graph picks its boxes itself.
  bool finishes() const { return finishes_; }

  /// The first output, in 32 bits if it was in 16.
  Tensor run(const Pixmap& input, bool red_first) const;

 private:
  void read_metadata(const Value& metadata);

  std::unique_ptr<const Network> network_;
  std::vector<std::string> names_;
  std::string task_;
  std::optional<Size> fixed_size_;
  std::optional<Size> intended_size_;
  int stride_ = 32;
  bool grey_ = false;
  bool halves_ = false;
  bool finishes_ = false;
};

}  // namespace octavo

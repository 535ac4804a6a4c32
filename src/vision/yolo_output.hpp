/// Reads the first output of a YOLO graph. docs/objects.md has a table of the layouts.
#pragma once

#include <cstddef>
#include <vector>

#include "nn/tensor.hpp"
#include "vision/detection.hpp"

namespace octavo {

/// What is known of an output besides its shape.
struct YoloHints {
  Size input;
  std::size_t classes = 0;  ///< As the model states; 0 if it does not.
  std::size_t labels = 0;   ///< How many the user named. It only settles a doubt.
  bool finished = false;    ///< The model states that it picks its boxes itself.
  bool oriented = false;
};

struct YoloOutput {
  std::vector<Detection> detections;  ///< In the input's pixels.
  bool finished = false;              ///< The graph has already removed repeats.
};

/// The candidates that score more than `threshold`. Throws Error rather than misread a layout.
YoloOutput read_yolo_output(const Tensor& output, const YoloHints& hints, double threshold);

}  // namespace octavo

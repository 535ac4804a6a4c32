#pragma once

#include <string>

#include "imaging/warp.hpp"
#include "octavo/schema.hpp"
#include "ports/models.hpp"

namespace octavo {

/// The graph of a model for pictures, under the name that ScaleDP, Paddle, Ultralytics or Optimum
/// gives the file.
inline std::optional<Bytes> optional_picture_model_file(const std::string& model) {
  for (const char* file : {"model.onnx", "inference.onnx", "best.onnx", "onnx/model.onnx"}) {
    if (std::optional<Bytes> found = optional_model_file(model, file)) return found;
  }
  return std::nullopt;
}

inline Bytes picture_model_file(const std::string& model) {
  if (std::optional<Bytes> found = optional_picture_model_file(model)) return *found;
  return model_file(model, "model.onnx");  // For its error.
}

/// The page as a detector starts from it: at `scale_factor`, or if that is 1, in all its detail.
inline Pixmap pixels_for_detector(const Image& image, double scale_factor, Channels channels) {
  const Picture& picture = image.picture();
  return picture.pixels(scale_factor == 1 ? picture.detail() : scaled(image.size(), scale_factor),
                        channels);
}

}  // namespace octavo

#pragma once

#include <string>

#include "ports/models.hpp"

namespace octavo {

/// The graph of a model for pictures, under ScaleDP's name for the file or else under Paddle's.
inline Bytes picture_model_file(const std::string& model) {
  for (const char* file : {"model.onnx", "inference.onnx"}) {
    if (std::optional<Bytes> found = optional_model_file(model, file)) return *found;
  }
  return model_file(model, "model.onnx");  // For its error.
}

}  // namespace octavo

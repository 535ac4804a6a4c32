#pragma once

#include <map>
#include <string>
#include <string_view>

#include "nn/tensor.hpp"

namespace octavo {

/// What an ONNX file says of itself that onnxruntime-web, and so the inference port, does not tell.
struct OnnxNotes {
  std::map<std::string, std::string> metadata;
  Element input = Element::float32;  ///< Of the graph's first input.
};

/// Throws Error if `file` is not ONNX.
OnnxNotes read_onnx_notes(std::string_view file);

}  // namespace octavo

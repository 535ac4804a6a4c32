/// Object detectors of a few kilobytes, with the inputs, outputs and files of real ones.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "nn/tensor.hpp"

namespace octavo::test {

using Metadata = std::map<std::string, std::string>;

/// An ONNX file that gives `output`, whatever picture of shape `input` it is shown.
std::string fixed_answer(const std::vector<std::int64_t>& input, const Tensor& output,
                         const Metadata& metadata = {});

// These two give one box, of class 0 and score 1, around whatever is dark in the first channel.
// Each returns its folder.

/// A YOLOv8 that takes 128 by 128 pixels, and calls its class "ink".
std::string write_tiny_yolo(const std::filesystem::path& folder,
                            Element element = Element::float32);
/// A PP-DocLayout that takes 128 by 96 pixels. Its labels are "text" and "table".
std::string write_tiny_layout(const std::filesystem::path& folder);

}  // namespace octavo::test

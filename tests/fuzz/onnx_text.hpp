#pragma once

#include <string>
#include <string_view>

namespace octavo::fuzz {

/// The ONNX file that `text` describes. A fuzzer changes such a text to much more effect than it
/// does Protobuf. The input is `x`, each line makes one value, and the last is the output:
///
///     w weights 8 3 1 1            (its shape)
///     half floats 0.5
///     shape integers 0 -1
///     y Conv x w strides=2,2 auto_pad=NOTSET
std::string onnx_from_text(std::string_view text);

}  // namespace octavo::fuzz

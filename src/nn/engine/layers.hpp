/// A convolutional network as the engine sees it: a list of layers, each of which makes one map.
///
/// A map is a [height, width, channels] array of floats. A sequence is a map of height 1.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace octavo::engine {

enum class Activation : std::uint8_t { none, relu, gelu, swish, hard_swish, sigmoid, clamp };

enum class Op : std::uint8_t {
  input,
  convolve,   ///< `filters[0]` over the window of the joined inputs, then the others in turn.
  depthwise,  ///< `filters[0]` over the window, on each channel alone.
  maximum,    ///< Over the window.
  mean,       ///< Over the whole map.
  blend,      ///< `inputs[0]` times (`number` + the one pixel of `inputs[1]`, if there is one).
  unfold,     ///< Each pixel's channels become a square of 2 by 2 pixels.
  normalize,  ///< Each pixel to mean 0 and variance 1. `number` is the epsilon.
  attend,     ///< Self-attention on queries, keys and values. `number` scales the scores.
  softmax,    ///< Over each pixel's channels.
};

struct Operand {
  int layer = 0;
  int zoom = 1;  ///< Each pixel is repeated this often along both axes.

  bool operator==(const Operand&) const = default;
};

/// How a layer's window moves along one axis. Padding is zeros, or ignored by `maximum`.
struct Axis {
  int size = 1;
  int stride = 1;
  int before = 0;
  int after = 0;

  bool operator==(const Axis&) const = default;
  /// How many places the window has on an input of `length`.
  int places(int length) const { return (length + before + after - size + stride) / stride; }
};

struct Filter {
  std::vector<float> weights;  ///< [window row][window column][input channel][output channel]
  std::vector<float> bias;     ///< One for each output channel.
  Activation activation = Activation::none;

  int outputs() const { return static_cast<int>(bias.size()); }
};

struct Layer {
  Op op = Op::input;
  int channels = 0;
  std::vector<Operand> inputs;
  std::optional<Operand> residual;  ///< Added last, by `convolve` and `blend`.
  Axis y;
  Axis x;
  std::vector<Filter> filters;
  float number = 0;
  int heads = 0;

  bool pointwise() const { return y == Axis{} && x == Axis{}; }
};

/// The first is the input, and the last the output.
using Layers = std::vector<Layer>;

/// The layers of an ONNX graph that takes one [1, 3, height, width] picture. Nothing if the graph
/// has anything that the engine does not know.
std::optional<Layers> import_layers(std::string_view onnx);

/// Folds each layer that can be into its neighbour, so that maps cross memory less often.
Layers fused(Layers layers);

}  // namespace octavo::engine

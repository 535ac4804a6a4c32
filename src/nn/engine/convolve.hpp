/// Dense convolutions, on integers wherever those are faster.
///
/// Weights get a scale for each output channel as they load. Inputs get one for each tile of pixels
/// as it is met, so no calibration is needed and no value is ever clipped.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "nn/engine/kernels.hpp"
#include "nn/tensor.hpp"

namespace octavo::engine {

/// A view of a layer's output, which is followed by `kSlack` readable bytes.
struct Map {
  float* data = nullptr;
  int height = 0;
  int width = 0;
  int channels = 0;

  std::size_t pixels() const { return static_cast<std::size_t>(height) * width; }
  std::size_t row_size() const { return static_cast<std::size_t>(width) * channels; }
  float* row(int y) const { return data + y * row_size(); }
};

/// Calls `body(begin, end)` for stretches of `size` that cover 0 to `count`, on any idle workers.
void for_stretches(std::size_t count, std::size_t size,
                   const std::function<void(std::size_t, std::size_t)>& body);

/// A `convolve` layer with its weights packed.
class Convolution {
 public:
  /// `quick` allows 8 bits in the filters that gain from them.
  Convolution(const Layer& layer, const Kernels& kernels, bool quick);

  /// Each input is zoomed by its operand's factor. `residual` may be null.
  void run(std::span<const Map> inputs, const float* residual, const Map& output) const;

 private:
  struct Stage {
    Tensor storage;
    PackedFilter filter;
    const Multiplier* multiplier;
    bool quick;
    Activation activation;
    int inputs;  ///< Channels.
  };
  struct Scratch;

  Stage pack(const Filter& filter, int rows, int inputs, bool quick) const;
  /// With `gelu_up_to`, which no input exceeds, it takes their GELU on the way.
  Product quantize_tile(const Stage& stage, const float* input, int pixels, Scratch& scratch,
                        std::optional<float> gelu_up_to = {}) const;
  Product quantize_rows(std::span<const Map> inputs, int top, int bottom, Scratch& scratch) const;
  void run_tile(Product product, const float* residual, float* output, Scratch& scratch) const;

  const Kernels* kernels_;
  Axis y_;
  Axis x_;
  std::vector<int> zooms_;
  std::vector<Stage> stages_;
  int tile_ = 0;  ///< The pixels that go through all the stages together.
};

}  // namespace octavo::engine

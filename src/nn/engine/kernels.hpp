/// The engine's inner loops. simd.hpp has them once; each kernels_*.cpp compiles them for one
/// instruction set. Any kernel may read, but not write, up to `kSlack` bytes past an array's end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "nn/engine/layers.hpp"
#include "nn/engine/token_kernels.hpp"

namespace octavo::engine {

inline constexpr std::size_t kSlack = 64;
/// A product reads its inputs for whole groups of up to this many pixels.
inline constexpr int kMostRows = 8;

struct Range {
  float low = 0;
  float high = 0;
};

/// A number x is stored as the integer nearest x / `step` + `zero`.
struct Scale {
  float step = 1;
  float zero = 0;
};

/// A filter as a product reads it. A word is 32 bits: one float, or two or four integers.
struct PackedFilter {
  const std::int32_t* weights;  ///< [vector of outputs][window row][word][lane]
  const float* steps;           ///< For each output, what a weight of 1 stands for.
  const float* sums;            ///< For each output, the sum of its weights.
  const float* bias;
  int outputs;
  int rows;
  int words;  ///< In each row.
};

/// A filter applied at consecutive places.
struct Product {
  const std::byte* input;
  std::size_t pixel_bytes;  ///< From one place to the next.
  std::size_t row_bytes;    ///< From one row of the window to the next.
  Scale scale;
  int pixels;
  bool relu;
  const float* residual;  ///< Laid out like `output`, or null.
  float* output;
};

/// The matrix product in one kind of number.
struct Multiplier {
  int bytes;  ///< Of an input or weight: 4 for floats, 2 or 1 for integers.
  /// Converts `pixels` runs of `count` numbers, writing each `zoom` times, `stride` bytes apart.
  void (*quantize)(const float* input, std::size_t count, int pixels, int zoom, Scale scale,
                   std::byte* output, std::size_t stride);
  /// Converts the GELU of `count` numbers. It may read and write four times `kSlack` past them.
  void (*quantize_gelu)(const float* input, std::size_t count, Scale scale, std::byte* output);
  /// Returns a number that is no less than 0 or any output, unless there is a ReLU or a residual.
  float (*multiply)(const PackedFilter& filter, const Product& product);
};

/// One row of a `depthwise` or `maximum` layer.
struct WindowRow {
  const float* input;    ///< The first row of the window that lies inside the map.
  const float* weights;  ///< From that row on. Null for the maximum.
  const float* bias;
  int rows;
  int width;  ///< Of the input.
  int channels;
  Axis x;
  float* output;
};

struct Kernels {
  std::string_view name;
  int lanes;
  Multiplier exact;  ///< Floats, or integers of 12 bits.
  Multiplier quick;  ///< The fastest that holds integers of 8 bits.

  /// `range`, widened to hold the values.
  Range (*widen)(Range range, const float* values, std::size_t count);
  void (*activate)(Activation activation, float* values, std::size_t count);
  void (*window)(const WindowRow& row);
  /// A row of a `blend` layer. `residual` may be null.
  void (*blend)(const float* input, const float* gate, const float* residual, int zoom, int pixels,
                int channels, float* output);
  /// output[j] is the sum over i of factors[i * factor_stride] * rows[i * stride + j].
  void (*combine)(const float* factors, int factor_stride, const float* rows, std::size_t stride,
                  int count, int width, float* output);
  void (*softmax)(const float* input, int count, float* output);

  TokenKernels tokens;
};

// Each is null unless it suits both this build and this processor.
const Kernels* avx512_kernels();
const Kernels* avx2_kernels();
const Kernels* simd128_kernels();
const Kernels* portable_kernels();

/// Those that run here, fastest first.
std::span<const Kernels* const> supported_kernels();

}  // namespace octavo::engine

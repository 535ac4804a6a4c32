/// The inner loops of a transformer, whose matrices have a row for each token. token_simd.hpp has
/// them once. Unlike a picture's, each row is rounded by a step of its own.
#pragma once

#include <cstddef>
#include <cstdint>

namespace octavo::engine {

/// The channels that `spread` mixes with each other.
inline constexpr int kSpread = 128;

/// Rows as `round` wrote them. There is room for a whole number of `kMostRows`.
struct RoundedRows {
  const std::byte* data;
  std::size_t stride;
  const float* steps;
  int count;
};

/// Rows as `pack` interleaved them. Each array has room for a whole number of vectors.
struct PackedRows {
  const std::int32_t* words;   ///< [vector of rows][word][lane]
  const std::int32_t* starts;  ///< What cancels the offset of the other side's unsigned bytes.
  const float* steps;
  const float* bias;
  int count;
  int depth;  ///< Words in a row.
};

/// Returns the step. Fills whole vectors, with zeros past `count`.
using RoundRow = float (*)(const float* input, int count, std::byte* output);

/// The products of rows with rows, in one kind of number.
struct RowMultiplier {
  int bytes;  ///< Of a number: 4 for floats, 2 or 1 for integers.
  RoundRow round;
  /// Interleaves as many rows as a vector has lanes.
  void (*pack)(const RoundedRows& rows, int depth, std::int32_t* words, std::int32_t* starts);
  /// output[i * stride + j] is left[i] · right[j] + right.bias[j].
  void (*multiply)(const RoundedRows& left, const PackedRows& right, float* output,
                   std::size_t stride);
};

struct TokenKernels {
  RowMultiplier exact;  ///< Floats, or integers of 16 bits.
  RowMultiplier quick;  ///< Integers of 8 bits where they are faster, and otherwise `exact`.
  RoundRow round_to_16_bits;

  /// The Hadamard transform of each `kSpread` of (input - shift) * factor, padded with zeros.
  void (*spread)(const float* input, int count, const float* shift, const float* factor,
                 float* output);
  /// Replaces `values` by the layer normalisation of `values + change`.
  void (*normalize)(float* values, const float* change, int count, const float* scale,
                    const float* shift, float epsilon);
  /// A softmax without its division. Returns the divisor.
  float (*exponentiate)(float* values, int count);
  /// Within 3e-5, which is twenty times nearer than `activate` comes.
  void (*gelu)(float* values, int count);
  /// max(0, a + b).
  void (*add_and_rectify)(const float* a, const float* b, int count, float* output);
  void (*add_squares)(const float* input, int count, float* sums);
};

}  // namespace octavo::engine

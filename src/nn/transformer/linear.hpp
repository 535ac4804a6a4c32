/// The simple layers of a transformer, on the engine's kernels.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "nn/engine/kernels.hpp"
#include "nn/tensor.hpp"
#include "nn/weights.hpp"

namespace octavo {

/// How products are computed.
struct Arithmetic {
  /// In 8 bits where that is faster, to about a hundredth. Otherwise to a few ten-thousandths.
  bool quick = false;
  const engine::Kernels* kernels = engine::supported_kernels().front();

  Arithmetic exact() const { return {false, kernels}; }
  const engine::RowMultiplier& multiplier() const {
    return quick ? kernels->tokens.quick : kernels->tokens.exact;
  }
};

/// `x`, changed in place.
Matrix activated(Matrix x, engine::Activation activation, Arithmetic arithmetic);

/// A layer normalisation.
struct Norm {
  Norm() = default;
  Norm(const Weights& weights, const std::string& name, int width, float epsilon);

  /// Replaces each row of `x` by the normalisation of its sum with that of `change`.
  void apply(const Matrix& x, const Matrix& change, Arithmetic arithmetic) const;

  std::vector<float> scale;
  std::vector<float> shift;
  float epsilon = 0;
};

/// A matrix product and a bias. Each row of the result depends on its own input alone.
///
/// In 8 bits, a transformer's few large channels would take all the range. So inputs and weights
/// share out each channel's size between them, and then both are turned by a Hadamard matrix, which
/// keeps their products and spreads any peak over 128 channels. It needs no sample text.
class Linear {
 public:
  Linear() = default;
  /// `weights` has a row for each output. `bias` may be empty. `source`, if the inputs come
  /// straight from a Norm, tells their usual sizes.
  Linear(const Matrix& weights, std::span<const float> bias, Arithmetic arithmetic,
         const Norm* source = nullptr);
  /// The checkpoint's layer `name`.
  Linear(const Weights& weights, const std::string& name, int inputs, int outputs,
         Arithmetic arithmetic, const Norm* source = nullptr);

  int outputs() const { return outputs_; }

  Matrix operator()(const Matrix& x) const;
  /// Fills `y`. `factors`, if there are any, multiply the rows of `x`.
  void apply(const Matrix& x, const Matrix& y, std::span<const float> factors = {}) const;
  /// Fills at least the columns [first, last) of `y`.
  void apply_between(int first, int last, const Matrix& x, const Matrix& y,
                     std::span<const float> factors = {}) const;

 private:
  /// What `spread` does to each channel first.
  struct Balance {
    std::vector<float> shift;
    std::vector<float> factor;
  };

  Balance balance(const Matrix& weights, const Norm* source);
  /// Rounds each of `rows` into `to`, which has rows of `row_bytes_`, and gives their steps.
  void round(const Matrix& rows, const Balance& balance, std::byte* to, float* steps) const;

  const engine::Kernels* kernels_ = nullptr;
  const engine::RowMultiplier* multiplier_ = nullptr;
  int outputs_ = 0;
  int depth_ = 0;  ///< Words in a row.
  std::size_t row_bytes_ = 0;
  Balance balance_;  ///< The inputs'. Empty unless they have 8 bits.
  Tensor words_;
  std::vector<std::int32_t> starts_;
  std::vector<float> steps_;
  std::vector<float> bias_;
};

/// A checkpoint's last layer and its softmax, in floats.
class Classifier {
 public:
  Classifier(const Weights& weights, int width);

  Matrix operator()(const Matrix& x) const;

 private:
  std::vector<float> bias_;
  Matrix weights_;  ///< A column for each label.
};

/// A table of embeddings, held in 16 bits.
class Table {
 public:
  Table(const Weights& weights, const std::string& name, int rows, int width,
        Arithmetic arithmetic);

  /// Throws Error if it has no row for one of `ids`.
  Matrix operator()(std::span<const std::int64_t> ids) const;

 private:
  int width_;
  Tensor values_;
  std::vector<float> steps_;
};

}  // namespace octavo

#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "nn/tensor.hpp"

namespace octavo {

/// Rows of floats, or a view of a part of them. Copies share the data.
class Matrix {
 public:
  Matrix() = default;
  /// Allocates without clearing, with the slack that kernels may read past a row.
  Matrix(int rows, int columns);
  static Matrix zeros(int rows, int columns);
  /// A copy of a float32 Tensor with two axes.
  explicit Matrix(const Tensor& tensor);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  /// Floats from one row to the next.
  std::size_t stride() const { return stride_; }
  std::span<float> operator[](int row) const {
    return {data_ + row * stride_, static_cast<std::size_t>(columns_)};
  }

  /// A view of up to `count` rows from `first` on.
  Matrix band(int first, int count) const;
  /// A view of `count` columns from `first` on.
  Matrix strip(int first, int count) const;
  /// A copy of these rows.
  Matrix picked(std::span<const int> rows) const;
  Matrix transposed() const;

 private:
  std::shared_ptr<void> owner_;
  float* data_ = nullptr;
  int rows_ = 0;
  int columns_ = 0;
  std::size_t stride_ = 0;
};

/// The least multiple of `unit` that is `count` or more.
constexpr std::size_t round_up(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit * unit;
}

/// Whole cache lines, and an odd number of them, so that rows do not crowd into one set of a cache.
constexpr std::size_t row_bytes(std::size_t bytes) { return round_up(bytes, 64) | 64; }

}  // namespace octavo

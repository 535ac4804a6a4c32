#include "nn/matrix.hpp"

#include <algorithm>

#include "nn/engine/kernels.hpp"

namespace octavo {

Matrix::Matrix(int rows, int columns)
    : rows_(rows), columns_(columns), stride_(row_bytes(columns * sizeof(float)) / sizeof(float)) {
  const std::size_t count = rows * stride_ + engine::kSlack / sizeof(float);
  owner_ = Tensor::allocate(Element::float32, {static_cast<std::int64_t>(count)}).data;
  data_ = static_cast<float*>(owner_.get());
}

Matrix::Matrix(const Tensor& tensor)
    : Matrix(static_cast<int>(tensor.shape.at(0)), static_cast<int>(tensor.shape.at(1))) {
  const float* from = tensor.values<float>().data();
  for (int row = 0; row < rows_; ++row, from += columns_) {
    std::copy_n(from, columns_, (*this)[row].begin());
  }
}

Matrix Matrix::zeros(int rows, int columns) {
  Matrix matrix(rows, columns);
  std::fill_n(matrix.data_, rows * matrix.stride_, 0);
  return matrix;
}

Matrix Matrix::band(int first, int count) const {
  Matrix view = *this;
  view.data_ += first * stride_;
  view.rows_ = std::min(count, rows_ - first);
  return view;
}

Matrix Matrix::strip(int first, int count) const {
  Matrix view = *this;
  view.data_ += first;
  view.columns_ = count;
  return view;
}

Matrix Matrix::picked(std::span<const int> rows) const {
  Matrix copy(static_cast<int>(rows.size()), columns_);
  for (int i = 0; i < copy.rows_; ++i) std::ranges::copy((*this)[rows[i]], copy[i].begin());
  return copy;
}

Matrix Matrix::transposed() const {
  constexpr int kBand = 16;  // A cache line of the result.
  Matrix turned(columns_, rows_);
  for (int first = 0; first < rows_; first += kBand) {
    const int last = std::min(first + kBand, rows_);
    for (int column = 0; column < columns_; ++column) {
      float* const to = turned[column].data();
#pragma GCC unroll 4
      for (int row = first; row < last; ++row) to[row] = data_[row * stride_ + column];
    }
  }
  return turned;
}

}  // namespace octavo

#include "nn/transformer/linear.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "base/fail.hpp"

namespace octavo {
namespace {

Tensor allocate_bytes(std::size_t count) {
  return Tensor::allocate(Element::uint8, {static_cast<std::int64_t>(count)});
}

/// The roots of `squares`. None is far below the others, so each is safe to divide by.
std::vector<float> sizes(std::vector<float> squares) {
  const float mean =
      std::reduce(squares.begin(), squares.end()) / static_cast<float>(squares.size());
  for (float& square : squares) square = std::sqrt(square + mean / 400 + 1e-12F);
  return squares;
}

}  // namespace

Matrix activated(Matrix x, engine::Activation activation, Arithmetic arithmetic) {
  for (int row = 0; row < x.rows(); ++row) {
    if (activation == engine::Activation::gelu && !arithmetic.quick) {
      arithmetic.kernels->tokens.gelu(x[row].data(), x.columns());
    } else {
      arithmetic.kernels->activate(activation, x[row].data(), x.columns());
    }
  }
  return x;
}

Norm::Norm(const Weights& weights, const std::string& name, int width, float epsilon)
    : epsilon(epsilon) {
  const bool old = weights.has(name + ".gamma");
  scale = weights.vector(name + (old ? ".gamma" : ".weight"), width);
  shift = weights.vector(name + (old ? ".beta" : ".bias"), width);
}

void Norm::apply(const Matrix& x, const Matrix& change, Arithmetic arithmetic) const {
  for (int row = 0; row < x.rows(); ++row) {
    arithmetic.kernels->tokens.normalize(x[row].data(), change[row].data(), x.columns(),
                                         scale.data(), shift.data(), epsilon);
  }
}

Linear::Linear(const Weights& weights, const std::string& name, int inputs, int outputs,
               Arithmetic arithmetic, const Norm* source)
    : Linear(weights.matrix(name + ".weight", outputs, inputs),
             weights.vector(name + ".bias", outputs), arithmetic, source) {}

Linear::Linear(const Matrix& weights, std::span<const float> bias, Arithmetic arithmetic,
               const Norm* source)
    : kernels_(arithmetic.kernels),
      multiplier_(&arithmetic.multiplier()),
      outputs_(weights.rows()),
      starts_(round_up(outputs_, kernels_->lanes)),
      steps_(starts_.size()),
      bias_(starts_.size()) {
  std::ranges::copy(bias, bias_.begin());
  const Balance own = multiplier_->bytes == 1 ? balance(weights, source) : Balance();
  const std::size_t inputs = std::max<std::size_t>(weights.columns(), own.factor.size());
  depth_ = static_cast<int>(round_up(inputs * multiplier_->bytes, 4) / 4);
  row_bytes_ = row_bytes(inputs * multiplier_->bytes);
  words_ = Tensor::allocate(Element::int32, {std::ssize(starts_), depth_});

  const int lanes = kernels_->lanes;
  std::vector<std::byte> rounded(lanes * row_bytes_);
  for (int first = 0; first < outputs_; first += lanes) {
    round(weights.band(first, lanes), own, rounded.data(), &steps_[first]);
    multiplier_->pack({rounded.data(), row_bytes_}, depth_,
                      &words_.values<std::int32_t>()[static_cast<std::size_t>(first) * depth_],
                      &starts_[first]);
  }
}

/// Sets the inputs' Balance, and returns the weights'.
Linear::Balance Linear::balance(const Matrix& weights, const Norm* source) {
  const int inputs = weights.columns();
  const std::vector<float> zeros(round_up(inputs, engine::kSpread));
  Balance own{zeros, zeros};
  balance_ = own;
  std::vector<float> of_weights(inputs);
  std::vector<float> of_inputs(inputs, source != nullptr ? 0 : 1);
  for (int row = 0; row < outputs_; ++row) {
    kernels_->tokens.add_squares(weights[row].data(), inputs, of_weights.data());
  }
  if (source != nullptr) {
    kernels_->tokens.add_squares(source->scale.data(), inputs, of_inputs.data());
    // What every token has in common need not be rounded.
    std::ranges::copy(source->shift, balance_.shift.begin());
    Matrix common(1, inputs);
    std::ranges::copy(source->shift, common[0].begin());
    const Matrix shares = Linear(common, {}, {false, kernels_})(weights);
    for (int row = 0; row < outputs_; ++row) bias_[row] += shares[row][0];
  }
  of_weights = sizes(of_weights);
  of_inputs = sizes(of_inputs);
  // Without these signs, a row's mean would gather in one channel.
  std::mt19937 signs(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int i = 0; i < inputs; ++i) {
    const float share = std::sqrt(of_weights[i] / of_inputs[i]);
    balance_.factor[i] = signs() % 2 == 0 ? share : -share;
    own.factor[i] = 1 / (engine::kSpread * balance_.factor[i]);
  }
  return own;
}

void Linear::round(const Matrix& rows, const Balance& balance, std::byte* to, float* steps) const {
  const int padded = static_cast<int>(balance.factor.size());
  const Matrix spread = padded > 0 ? Matrix(1, padded) : Matrix();
  for (int row = 0; row < rows.rows(); ++row, to += row_bytes_) {
    std::span<float> values = rows[row];
    if (padded > 0) {
      kernels_->tokens.spread(values.data(), rows.columns(), balance.shift.data(),
                              balance.factor.data(), spread[0].data());
      values = spread[0];
    }
    steps[row] = multiplier_->round(values.data(), static_cast<int>(values.size()), to);
  }
}

Matrix Linear::operator()(const Matrix& x) const {
  Matrix y(x.rows(), outputs_);
  apply(x, y);
  return y;
}

void Linear::apply(const Matrix& x, const Matrix& y, std::span<const float> factors) const {
  apply_between(0, outputs_, x, y, factors);
}

void Linear::apply_between(int first, int last, const Matrix& x, const Matrix& y,
                           std::span<const float> factors) const {
  if (x.rows() == 0) return;
  const std::size_t used = x.rows() * row_bytes_;
  const std::size_t spare = engine::kMostRows * row_bytes_;
  const Tensor buffer = allocate_bytes(used + spare);
  std::byte* const rounded = buffer.values<std::byte>().data();
  std::memset(rounded + used, 0, spare);
  std::vector<float> steps(x.rows());
  round(x, balance_, rounded, steps.data());
  for (std::size_t i = 0; i < factors.size(); ++i) steps[i] *= factors[i];

  first -= first % kernels_->lanes;
  multiplier_->multiply({rounded, row_bytes_, steps.data(), x.rows()},
                        {&words_.values<std::int32_t>()[static_cast<std::size_t>(first) * depth_],
                         &starts_[first], &steps_[first], &bias_[first], last - first, depth_},
                        &y[0][first], y.stride());
}

Classifier::Classifier(const Weights& weights, int width) {
  const int labels = weights.size("classifier.weight", 0);
  bias_ = weights.vector("classifier.bias", labels);
  weights_ = weights.matrix("classifier.weight", labels, width).transposed();
}

Matrix Classifier::operator()(const Matrix& x) const {
  const engine::Kernels& kernels = *Arithmetic().kernels;
  Matrix y(x.rows(), weights_.columns());
  for (int row = 0; row < x.rows(); ++row) {
    kernels.combine(x[row].data(), 1, weights_[0].data(), weights_.stride(), x.columns(),
                    y.columns(), y[row].data());
    std::ranges::transform(y[row], bias_, y[row].begin(), std::plus<>());
    kernels.softmax(y[row].data(), y.columns(), y[row].data());
  }
  return y;
}

Table::Table(const Weights& weights, const std::string& name, int rows, int width,
             Arithmetic arithmetic)
    : width_(width) {
  weights.check_shape(name, {rows, width});
  const std::size_t bytes = width * sizeof(std::int16_t);
  values_ = allocate_bytes(rows * bytes + engine::kSlack);
  steps_.reserve(rows);
  weights.for_rows(name, rows, width, [&](int row, std::span<const float> values) {
    steps_.push_back(arithmetic.kernels->tokens.round_to_16_bits(
        values.data(), width, &values_.values<std::byte>()[row * bytes]));
  });
}

Matrix Table::operator()(std::span<const std::int64_t> ids) const {
  Matrix found(static_cast<int>(ids.size()), width_);
  for (int i = 0; i < found.rows(); ++i) {
    if (ids[i] < 0 || ids[i] >= std::ssize(steps_)) {
      fail("The tokenizer gave the token {}, but the model has only {}. Use the model's own.",
           ids[i], steps_.size());
    }
    const auto* const row = static_cast<const std::int16_t*>(values_.data.get()) + ids[i] * width_;
    std::transform(row, row + width_, found[i].begin(), [step = steps_[ids[i]]](std::int16_t x) {
      return step * static_cast<float>(x);
    });
  }
  return found;
}

}  // namespace octavo

#include "nn/layers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/fail.hpp"
#include "nn/quantize.hpp"

namespace octavo {
namespace {

/// Rows that are read at once. They stay in the cache while they are rounded and turned.
constexpr std::size_t kBand = 32;

/// Puts the rows in `band` into `matrix` from the row `first` on; as columns, if `transpose`.
template <class T>
void store(std::span<const T> band, std::size_t first, const Tensor& matrix, bool transpose) {
  const auto stride = static_cast<std::size_t>(matrix.shape[1]);
  T* const values = matrix.values<T>().data();
  if (!transpose) {
    std::ranges::copy(band, values + first * stride);
    return;
  }
  const auto columns = static_cast<std::size_t>(matrix.shape[0]);
  const std::size_t rows = band.size() / columns;
  for (std::size_t column = 0; column < columns; ++column) {
    T* const out = values + column * stride + first;
#pragma GCC unroll 8
    for (std::size_t row = 0; row < rows; ++row) out[row] = band[row * columns + column];
  }
}

}  // namespace

using Name = LayerWriter::Name;

Name LayerWriter::lookup(const Name& ids, const std::string& name, std::int64_t rows,
                         std::int64_t width) {
  Matrix table = read_matrix(name + ".weight", rows, width, false);
  Name found = graph_->node("Gather", {graph_->constant(table.values), ids});
  if (precision_ == Precision::float32) return found;
  table.steps.shape = {rows, 1};
  const Name steps = graph_->node("Gather", {graph_->constant(table.steps), ids});
  const Name floats = graph_->node("Cast", {found}, {{"to", static_cast<int>(Element::float32)}});
  return graph_->node("Mul", {floats, steps});
}

Name LayerWriter::product(const Name& x, const std::string& name, std::int64_t in,
                          std::int64_t out) {
  const Matrix matrix = read_matrix(name + ".weight", out, in, true);
  const Name weights = graph_->constant(matrix.values);
  if (precision_ == Precision::float32) return graph_->node("MatMul", {x, weights});
  // ONNX Runtime rounds all tokens to one scale, and a few have values that dwarf the others'. So
  // each is scaled to a peak of 1 first, which cuts the error in BERT's logits fourfold.
  const Name sizes = graph_->node("Abs", {x});
  const Name peaks = graph_->node("ReduceMax", {sizes}, {{"axes", std::vector<std::int64_t>{1}}});
  const Name scales = graph_->node("Add", {peaks, graph_->scalar(1e-12F)});
  const Name scaled = graph_->node("Div", {x, scales});
  const Name result = graph_->node("com.microsoft.DynamicQuantizeMatMul",
                                   {scaled, weights, graph_->constant(matrix.steps)});
  return graph_->node("Mul", {result, scales});
}

Name LayerWriter::bias(const std::string& name, std::int64_t out) {
  return graph_->constant(read(name + ".bias", {out}));
}

Name LayerWriter::linear(const Name& x, const std::string& name, std::int64_t in,
                         std::int64_t out) {
  return graph_->node("Add", {product(x, name, in, out), bias(name, out)});
}

Name LayerWriter::layer_norm(const Name& x, const std::string& name, std::int64_t width,
                             float epsilon) {
  const bool old = weights_->has(name + ".gamma");
  const Name scale = graph_->constant(read(name + (old ? ".gamma" : ".weight"), {width}));
  const Name shift = graph_->constant(read(name + (old ? ".beta" : ".bias"), {width}));
  return graph_->node("LayerNormalization", {x, scale, shift}, {{"epsilon", epsilon}});
}

Tensor LayerWriter::read(const std::string& name, const std::vector<std::int64_t>& shape) const {
  check_shape(name, shape);
  Tensor tensor = Tensor::allocate(Element::float32, shape);
  weights_->read(name, 0, tensor.values<float>());
  return tensor;
}

LayerWriter::Matrix LayerWriter::read_matrix(const std::string& name, std::int64_t rows,
                                             std::int64_t columns, bool transpose) const {
  check_shape(name, {rows, columns});
  const bool rounds = precision_ == Precision::int8;
  Matrix matrix{Tensor::allocate(rounds ? Element::int8 : Element::float32,
                                 {transpose ? columns : rows, transpose ? rows : columns}),
                Tensor::allocate(Element::float32, {rows})};
  const std::span<float> steps = matrix.steps.values<float>();
  const auto width = static_cast<std::size_t>(columns);
  std::vector<float> floats;
  std::vector<std::int8_t> bytes;
  for (std::size_t first = 0; first < steps.size(); first += kBand) {
    floats.resize(std::min(kBand, steps.size() - first) * width);
    weights_->read(name, first * width, floats);
    if (!rounds) {
      store<float>(floats, first, matrix.values, transpose);
      continue;
    }
    bytes.resize(floats.size());
    for (std::size_t at = 0; at < floats.size(); at += width) {
      steps[first + at / width] = quantize({&floats[at], width}, {&bytes[at], width});
    }
    store<std::int8_t>(bytes, first, matrix.values, transpose);
  }
  return matrix;
}

void LayerWriter::check_shape(const std::string& name,
                              const std::vector<std::int64_t>& shape) const {
  if (weights_->shape(name) != shape) {
    fail("The weights {} have the shape [{}], but config.json calls for [{}].", name,
         fmt::join(weights_->shape(name), ", "), fmt::join(shape, ", "));
  }
}

}  // namespace octavo

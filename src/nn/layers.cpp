#include "nn/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "nn/quantize.hpp"

namespace octavo {
namespace {

/// Rows that are read at once. They stay in the cache while they are rounded and turned.
constexpr std::int64_t kBand = 32;

/// Channels that stay in 32 bits. Twice as many make RoBERTa no more exact.
constexpr std::size_t kOutliers = 16;

std::vector<std::int64_t> highest(std::span<const float> values, std::size_t count) {
  std::vector<std::int64_t> places(values.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, std::greater<>(), [&](std::int64_t i) { return values[i]; });
  places.resize(count);
  return places;
}

/// Adds each value's share of their variance to its `oddness`.
void add_oddness(std::span<const float> values, std::span<float> oddness) {
  const float mean =
      std::accumulate(values.begin(), values.end(), 0.0F) / static_cast<float>(values.size());
  const auto deviation = [&](float value) { return (value - mean) * (value - mean); };
  float total = std::numeric_limits<float>::min();
  for (const float value : values) total += deviation(value);
  for (std::size_t i = 0; i < values.size(); ++i) oddness[i] += deviation(values[i]) / total;
}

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
using Operand = LayerWriter::Operand;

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

Operand LayerWriter::operand(const Name& x, std::span<const float> suspicion) {
  Operand result{.values = x};
  if (precision_ == Precision::float32) return result;
  Name rest = x;
  if (!suspicion.empty()) {
    result.outliers = highest(suspicion, std::min(kOutliers, (suspicion.size() + 1) / 2));
    result.exact = graph_->node("Gather", {x, graph_->integers(result.outliers)}, {{"axis", 1}});
    std::vector<float> mask(suspicion.size(), 1);
    for (const std::int64_t channel : result.outliers) mask[channel] = 0;
    rest = graph_->node(
        "Mul", {x, graph_->constant(Tensor::of(Element::float32, {std::ssize(mask)}, mask))});
  }
  const Name sizes = graph_->node("Abs", {rest});
  const Name peaks = graph_->node("ReduceMax", {sizes}, {{"axes", std::vector<std::int64_t>{1}}});
  result.scales = graph_->node("Add", {peaks, graph_->scalar(1e-12F)});
  result.scaled = graph_->node("Div", {rest, result.scales});
  return result;
}

Operand LayerWriter::operand_for(const Name& x, const std::string& name, std::int64_t in,
                                 std::int64_t out) {
  if (precision_ == Precision::float32) return operand(x);
  std::vector<float> peaks(in);
  for_bands(name + ".weight", out, in, [&](std::span<float> band, std::size_t /*first*/) {
    for (std::size_t at = 0; at < band.size(); at += peaks.size()) {
      raise_peaks(band.subspan(at, peaks.size()), peaks);
    }
  });
  return operand(x, peaks);
}

Operand LayerWriter::layer_norm(const Name& x, const std::string& name, std::int64_t width,
                                float epsilon) {
  const bool old = weights_->has(name + ".gamma");
  const Tensor scale = read(name + (old ? ".gamma" : ".weight"), {width});
  const Tensor shift = read(name + (old ? ".beta" : ".bias"), {width});
  const Name normal =
      graph_->node("LayerNormalization", {x, graph_->constant(scale), graph_->constant(shift)},
                   {{"epsilon", epsilon}});
  std::vector<float> oddness(width);
  add_oddness(scale.values<float>(), oddness);
  add_oddness(shift.values<float>(), oddness);
  return operand(normal, oddness);
}

Name LayerWriter::product(const Operand& x, const std::string& name, std::int64_t in,
                          std::int64_t out) {
  const Matrix matrix = read_matrix(name + ".weight", out, in, true, x.outliers);
  const Name weights = graph_->constant(matrix.values);
  if (precision_ == Precision::float32) return graph_->node("MatMul", {x.values, weights});
  const Name rounded = graph_->node("com.microsoft.DynamicQuantizeMatMul",
                                    {x.scaled, weights, graph_->constant(matrix.steps)});
  Name most = graph_->node("Mul", {rounded, x.scales});
  if (x.outliers.empty()) return most;
  return graph_->node("Gemm", {x.exact, graph_->constant(matrix.exact), most});
}

Name LayerWriter::bias(const std::string& name, std::int64_t out) {
  return graph_->constant(read(name + ".bias", {out}));
}

Name LayerWriter::linear(const Operand& x, const std::string& name, std::int64_t in,
                         std::int64_t out) {
  return graph_->node("Add", {product(x, name, in, out), bias(name, out)});
}

Tensor LayerWriter::read(const std::string& name, const std::vector<std::int64_t>& shape) const {
  check_shape(name, shape);
  Tensor tensor = Tensor::allocate(Element::float32, shape);
  weights_->read(name, 0, tensor.values<float>());
  return tensor;
}

LayerWriter::Matrix LayerWriter::read_matrix(const std::string& name, std::int64_t rows,
                                             std::int64_t columns, bool transpose,
                                             std::span<const std::int64_t> outliers) const {
  check_shape(name, {rows, columns});
  const bool rounds = precision_ == Precision::int8;
  Matrix matrix{Tensor::allocate(rounds ? Element::int8 : Element::float32,
                                 {transpose ? columns : rows, transpose ? rows : columns}),
                Tensor::allocate(Element::float32, {rows}),
                Tensor::allocate(Element::float32, {std::ssize(outliers), rows})};
  const std::span<float> exact = matrix.exact.values<float>();
  const std::span<float> steps = matrix.steps.values<float>();
  const auto width = static_cast<std::size_t>(columns);
  std::vector<std::int8_t> bytes;
  for_bands(name, rows, columns, [&](std::span<float> floats, std::size_t first) {
    if (!rounds) {
      store<float>(floats, first, matrix.values, transpose);
      return;
    }
    bytes.resize(floats.size());
    for (std::size_t at = 0; at < floats.size(); at += width) {
      const std::size_t row = first + at / width;
      for (std::size_t i = 0; i < outliers.size(); ++i) {
        exact[i * steps.size() + row] = std::exchange(floats[at + outliers[i]], 0);
      }
      steps[row] = quantize({&floats[at], width}, {&bytes[at], width});
    }
    store<std::int8_t>(bytes, first, matrix.values, transpose);
  });
  return matrix;
}

void LayerWriter::for_bands(
    const std::string& name, std::int64_t rows, std::int64_t columns,
    const std::function<void(std::span<float>, std::size_t first_row)>& visit) const {
  check_shape(name, {rows, columns});
  std::vector<float> band;
  for (std::int64_t first = 0; first < rows; first += kBand) {
    band.resize(std::min(kBand, rows - first) * columns);
    weights_->read(name, first * columns, band);
    visit(band, first);
  }
}

void LayerWriter::check_shape(const std::string& name,
                              const std::vector<std::int64_t>& shape) const {
  if (weights_->shape(name) != shape) {
    fail("The weights {} have the shape [{}], but config.json calls for [{}].", name,
         fmt::join(weights_->shape(name), ", "), fmt::join(shape, ", "));
  }
}

}  // namespace octavo

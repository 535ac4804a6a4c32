#include <algorithm>
#include <utility>

#include "nn/engine/layers.hpp"

namespace octavo::engine {
namespace {

/// A chain pays only while a tile of its maps fits in the cache.
constexpr int kWidestChained = 2048;

void for_operands(Layer& layer, auto&& visit) {
  for (Operand& input : layer.inputs) visit(input);
  if (layer.residual) visit(*layer.residual);
}

bool is_affine(const Layer& layer) { return layer.op == Op::depthwise && layer.pointwise(); }

/// Makes `filter` also do what `affine` would do next. `affine`'s channels may repeat along it.
bool absorb(Filter& filter, const Filter& affine) {
  if (filter.activation != Activation::none) return false;
  const std::size_t outputs = filter.bias.size();
  std::vector<float> scale(outputs);
  for (std::size_t o = 0; o < outputs; ++o) {
    scale[o] = affine.weights[o % affine.bias.size()];
    filter.bias[o] = filter.bias[o] * scale[o] + affine.bias[o % affine.bias.size()];
  }
  if (std::ranges::any_of(scale, [](float factor) { return factor != 1; })) {
    for (std::size_t row = 0; row < filter.weights.size(); row += outputs) {
      for (std::size_t o = 0; o < outputs; ++o) filter.weights[row + o] *= scale[o];
    }
  }
  filter.activation = affine.activation;
  return true;
}

/// `filter` on each of the four pixels that one is about to be unfolded into.
Filter on_quarters(const Filter& filter) {
  const std::size_t outputs = filter.bias.size();
  Filter whole{std::vector<float>(16 * filter.weights.size()), {}, filter.activation};
  auto row = whole.weights.begin();
  for (std::size_t quarter = 0; quarter < 4; ++quarter) {
    for (std::size_t at = 0; at < filter.weights.size(); at += outputs) {
      std::copy_n(&filter.weights[at], outputs, &row[static_cast<int>(quarter * outputs)]);
      row += static_cast<int>(4 * outputs);
    }
    whole.bias.insert(whole.bias.end(), filter.bias.begin(), filter.bias.end());
  }
  return whole;
}

class Fuser {
 public:
  explicit Fuser(Layers layers) : layers_(std::move(layers)), readers_(layers_.size()) {
    for (Layer& layer : layers_)
      for_operands(layer, [&](Operand input) { ++readers_[input.layer]; });
    readers_.back() = 1;
  }

  Layers run() && {
    for (Layer& layer : layers_) {
      if (layer.op == Op::blend && layer.residual && layer.residual->zoom == 1 &&
          layer.residual->layer > layer.inputs[0].layer) {
        std::swap(layer.inputs[0], *layer.residual);
      }
      if (layer.inputs.size() != 1 || !is_private(layer.inputs[0])) continue;
      const int source = layer.inputs[0].layer;
      // The joined layer takes the later place, where all that it reads has been made.
      if (extend(layers_[source], layer)) {
        layer = std::move(layers_[source]);
        readers_[source] = 0;
      }
    }
    return compacted();
  }

 private:
  bool is_private(Operand operand) const {
    return operand.zoom == 1 && readers_[operand.layer] == 1;
  }

  /// Makes `first` also do the work of `next`, its only reader, if it can.
  bool extend(Layer& first, Layer& next) {
    if (first.residual) return false;
    if (is_affine(next)) {
      Layer* maker = &first;
      while (maker->op == Op::unfold) maker = &layers_[maker->inputs[0].layer];
      return !maker->filters.empty() && absorb(maker->filters.back(), next.filters[0]);
    }
    // So few channels would leave most of a vector idle, unless four pixels share it.
    if (first.op == Op::unfold && next.op == Op::convolve && next.pointwise() &&
        next.channels <= 4 && layers_[first.inputs[0].layer].op == Op::convolve) {
      Layer& maker = layers_[first.inputs[0].layer];
      maker.filters.push_back(on_quarters(next.filters[0]));
      maker.channels = 4 * next.channels;
      first.channels = next.channels;
      return true;
    }
    if (first.op == Op::convolve && next.op == Op::convolve && next.pointwise() &&
        next.channels <= kWidestChained) {
      first.filters.push_back(std::move(next.filters[0]));
      first.channels = next.channels;
      return true;
    }
    if (next.op != Op::blend) return false;
    if (first.op == Op::blend && *next.residual == first.inputs[0]) {
      --readers_[next.residual->layer];
      ++first.number;  // x + x * gate
      return true;
    }
    if (first.op == Op::blend || (first.op == Op::convolve && next.residual->zoom == 1 &&
                                  first.filters.back().activation == Activation::none)) {
      first.residual = next.residual;
      return true;
    }
    return false;
  }

  Layers compacted() {
    Layers kept;
    std::vector<int> places(layers_.size());
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      if (i > 0 && readers_[i] == 0) continue;
      places[i] = static_cast<int>(kept.size());
      kept.push_back(std::move(layers_[i]));
      for_operands(kept.back(), [&](Operand& input) { input.layer = places[input.layer]; });
    }
    return kept;
  }

  Layers layers_;
  std::vector<int> readers_;
};

}  // namespace

Layers fused(Layers layers) { return Fuser(std::move(layers)).run(); }

}  // namespace octavo::engine

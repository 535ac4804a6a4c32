#include "nn/transformer/transformer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "octavo/call.hpp"

namespace octavo {
namespace {

/// Calls `body(first, count)` on even bands of tokens, whose widest states stay in the cache.
void for_bands(int tokens, const std::function<void(int, int)>& body) {
  constexpr int kMost = 96;
  const int bands = (tokens + kMost - 1) / kMost;
  if (bands == 0) return;
  const int size = static_cast<int>(round_up((tokens + bands - 1) / bands, engine::kMostRows));
  parallel_for((tokens + size - 1) / size,
               [&](std::size_t band) { body(static_cast<int>(band) * size, size); });
}

/// The query's, key's and value's layers as one, with the scores' scale in the first.
Linear projection(const Architecture& shape, const Weights& weights, const LayerNames& names,
                  Arithmetic arithmetic, const Norm& source) {
  const int width = shape.width;
  const int terms = shape.distances.buckets > 0 ? 3 : 1;
  const int size = width / shape.heads;
  const auto scaled = [scale = 1 / std::sqrt(static_cast<float>(terms * size))](float x) {
    return x * scale;
  };
  weights.check_shape(names.query + ".weight", {width, width});
  const Matrix joined(3 * width, width);
  std::vector<float> bias;
  for (const std::string* name : {&names.query, &names.key, &names.value}) {
    const int first = static_cast<int>(bias.size());
    weights.for_rows(*name + ".weight", width, width, [&](int row, std::span<const float> values) {
      if (first == 0) {
        std::ranges::transform(values, joined[row].begin(), scaled);
      } else {
        std::ranges::copy(values, joined[first + row].begin());
      }
    });
    for (const float x : weights.vector(*name + ".bias", width)) {
      bias.push_back(first == 0 ? scaled(x) : x);
    }
  }
  return {joined, bias, arithmetic, &source};
}

}  // namespace

Transformer::Transformer(const Architecture& architecture, const Weights& weights,
                         Arithmetic arithmetic, int exact_tokens)
    : arithmetic_(arithmetic),
      // The two GELUs differ by less than 8 bits can hold.
      activation_(architecture.activation == Architecture::Activation::relu
                      ? engine::Activation::relu
                      : engine::Activation::gelu),
      words_(weights, architecture.locate(weights, "embeddings.word_embeddings.weight"),
             architecture.vocabulary, architecture.width, arithmetic),
      norm_(weights, architecture.locate(weights, "embeddings.LayerNorm"), architecture.width,
            architecture.epsilon),
      layers_(read_layers(architecture, weights, arithmetic)),
      exact_tokens_(arithmetic.multiplier().bytes == 1 ? exact_tokens : 0) {
  if (architecture.distances.buckets == 0) positions_ = architecture.positions(weights);
  if (exact_tokens_ > 0) exact_layers_ = read_layers(architecture, weights, arithmetic.exact());
}

std::vector<Transformer::Layer> Transformer::read_layers(const Architecture& architecture,
                                                         const Weights& weights,
                                                         Arithmetic arithmetic) const {
  const int width = architecture.width;
  const auto norm = [&](const std::string& name) {
    return Norm(weights, name, width, architecture.epsilon);
  };
  Matrix buckets;
  if (const int count = 2 * architecture.distances.buckets; count > 0) {
    buckets =
        weights.matrix(architecture.locate(weights, "encoder.rel_embeddings.weight"), count, width);
    norm(architecture.locate(weights, "encoder.LayerNorm"))
        .apply(buckets, Matrix::zeros(count, width), arithmetic);
  }

  std::vector<Layer> layers;
  for (int i = 0; i < architecture.layers; ++i) {
    const LayerNames names = architecture.layer(weights, i);
    layers.push_back({.attend = {architecture.heads, arithmetic},
                      .mix_norm = norm(names.mix_norm),
                      .narrow_norm = norm(names.narrow_norm)});
  }
  parallel_for(layers.size(), [&](std::size_t i) {
    const LayerNames names = architecture.layer(weights, static_cast<int>(i));
    const int inner = architecture.inner_width;
    Layer& layer = layers[i];
    layer.project = projection(architecture, weights, names, arithmetic,
                               i == 0 ? norm_ : layers[i - 1].narrow_norm);
    if (buckets.rows() > 0) {
      layer.attend.add_distances(architecture.distances, layer.project(buckets));
    }
    layer.mix = {weights, names.mix, width, width, arithmetic};
    layer.widen = {weights, names.widen, width, inner, arithmetic, &layer.mix_norm};
    layer.narrow = {weights, names.narrow, inner, width, arithmetic};
  });
  return layers;
}

Matrix Transformer::run(std::span<const std::int64_t> ids, std::span<const int> wanted) const {
  Matrix x = words_(ids);
  norm_.apply(x, positions_.rows() > 0 ? positions_ : Matrix::zeros(x.rows(), x.columns()),
              arithmetic_);
  std::vector<int> everyone(ids.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  const Matrix projected(x.rows(), 3 * x.columns());
  const bool few =
      exact_tokens_ > 0 && std::ssize(std::set(ids.begin(), ids.end())) <= exact_tokens_;
  const std::vector<Layer>& layers = few ? exact_layers_ : layers_;
  for (const Layer& layer : layers) {
    for_bands(x.rows(), [&](int first, int count) {
      layer.project.apply(x.band(first, count), projected.band(first, count));
    });
    const bool last = &layer == &layers.back();
    const Matrix attended = layer.attend(projected, last ? wanted : everyone);
    if (last) x = x.picked(wanted);
    for_bands(x.rows(), [&](int first, int count) {
      finish_layer(layer, x.band(first, count), attended.band(first, count));
    });
  }
  return x;
}

void Transformer::finish_layer(const Layer& layer, const Matrix& x, const Matrix& attended) const {
  const Matrix change = layer.mix(attended);
  layer.mix_norm.apply(x, change, arithmetic_);
  layer.narrow.apply(activated(layer.widen(x), activation_, arithmetic_), change);
  layer.narrow_norm.apply(x, change, arithmetic_);
}

}  // namespace octavo

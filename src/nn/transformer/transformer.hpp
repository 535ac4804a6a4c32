#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nn/transformer/attention.hpp"

namespace octavo {

/// A BERT-family or DeBERTa encoder on the engine's kernels. Many threads may run it at once, and
/// idle workers share in a run, with no effect on the result.
class Transformer {
 public:
  /// Runs with up to `exact_tokens` different tokens are exact even if `arithmetic` is quick, at
  /// the cost of holding the layers twice. Throws Error if the weights do not suit the
  /// architecture.
  Transformer(const Architecture& architecture, const Weights& weights, Arithmetic arithmetic,
              int exact_tokens = 0);

  /// The last states of the tokens at the places `wanted`, which ascend. The others skip most of
  /// the last layer.
  Matrix run(std::span<const std::int64_t> ids, std::span<const int> wanted) const;

 private:
  struct Layer {
    Linear project;  ///< To the query, key and value.
    Attention attend;
    Linear mix;
    Norm mix_norm;
    Linear widen;
    Linear narrow;
    Norm narrow_norm;
  };

  std::vector<Layer> read_layers(const Architecture& architecture, const Weights& weights,
                                 Arithmetic arithmetic) const;
  void finish_layer(const Layer& layer, const Matrix& x, const Matrix& attended) const;

  Arithmetic arithmetic_;
  engine::Activation activation_;
  Table words_;
  Matrix positions_;  ///< Empty if attention goes by distances.
  Norm norm_;
  std::vector<Layer> layers_;
  int exact_tokens_;
  std::vector<Layer> exact_layers_;
};

}  // namespace octavo

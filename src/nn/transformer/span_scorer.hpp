#pragma once

#include <optional>

#include "nn/transformer/lstm.hpp"
#include "nn/transformer/transformer.hpp"

namespace octavo {

/// GLiNER's span model on a DeBERTa, at about half the arithmetic of its exported graph.
///
/// The graph passes every span through two wide layers, and then takes its product with each label.
/// But the first layer is a sum of what it makes of the span's two ends, so it is run once a word;
/// and the second is linear, so it is run backwards on the labels.
class SpanScorer {
 public:
  /// The name by which OnnxWeights knows such a model.
  static constexpr const char* kLandmark =
      "token_rep_layer.bert_layer.model.embeddings.word_embeddings.weight";

  /// `config` is the encoder's, or null. Throws Error if the weights are of another design.
  SpanScorer(const Value& config, const Weights& weights, Arithmetic arithmetic);

  /// Logits, as [1, words, `span_words`, labels]. `places` are those in `ids` of the markers of the
  /// `labels`, and then of the words. A span that would pass the last word ends on it.
  Tensor run(std::span<const std::int64_t> ids, std::span<const int> places, int labels,
             int span_words) const;

 private:
  /// Two linear layers with a ReLU between them.
  struct Projection {
    Linear first;
    Linear second;
  };

  Matrix project(const Projection& projection, const Matrix& x) const;

  Arithmetic arithmetic_;
  Transformer encoder_;
  std::optional<Linear> resize_;
  std::optional<Lstm> lstm_;
  Projection label_;
  std::array<Projection, 2> ends_;
  std::array<Linear, 2> halves_;  ///< Of a span's first layer: for its start, and for its end.
  Linear backwards_;              ///< Its second, transposed.
  std::vector<float> last_bias_;
};

}  // namespace octavo

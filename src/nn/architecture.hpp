/// What a config.json says of a BERT-family encoder.
#pragma once

#include <cstdint>
#include <string>

#include "nn/weights.hpp"
#include "octavo/row.hpp"

namespace octavo {

/// The names of a layer's parts in a checkpoint.
struct LayerNames {
  std::string query, key, value, mix, mix_norm, widen, narrow, narrow_norm;
};

/// DeBERTa's attention knows how far apart two tokens are, and not where they are.
struct Distances {
  int buckets = 0;   ///< On either side. The nearer half hold one distance each.
  int farthest = 0;  ///< The least distance in the last bucket.
};

struct Architecture {
  /// Throws Error unless it is a BERT, DistilBERT, RoBERTa, XLM-RoBERTa or CamemBERT.
  static Architecture of_bert(const Value& config);
  /// The DeBERTa v3 that is under `root` in `weights`, which may come with a null `config`. Throws
  /// Error if they lack its parts, but cannot tell it from every variant.
  static Architecture of_deberta(const Value& config, const Weights& weights,
                                 const std::string& root);

  /// Where the checkpoint keeps `name`, which the bare encoder calls so.
  std::string locate(const Weights& weights, const std::string& name) const;
  LayerNames layer(const Weights& weights, int index) const;
  /// A row for each of the places that a token may have, with its type's embedding added.
  Matrix positions(const Weights& weights) const;
  /// The most tokens that it takes at once.
  int token_limit() const { return places - first_place; }

  enum class Activation : std::uint8_t { gelu, gelu_by_tanh, relu };

  int layers = 0;
  int heads = 0;
  int width = 0;
  int inner_width = 0;
  int vocabulary = 0;
  int places = 0;
  int first_place = 0;  ///< RoBERTa counts on from its padding token.
  Distances distances;
  Activation activation = Activation::gelu;
  float epsilon = 0;

  std::string root;  ///< Where a checkpoint with a head keeps the encoder.
  std::string layer_root = "encoder.layer";
  LayerNames parts;
};

}  // namespace octavo

/// The graph of a BERT-family encoder, written straight from a Hugging Face checkpoint.
#pragma once

#include <cstdint>

#include "nn/layers.hpp"

namespace octavo {

enum class EncoderHead : std::uint8_t {
  none,    ///< The graph gives each token's hidden state.
  tagger,  ///< It gives each token's probability for each label.
};

/// The most tokens that the model described by `config`, a config.json, takes at once.
/// Throws Error if it is not of the family.
int encoder_token_limit(const Value& config);

/// The graph takes `input_ids`, int64 [tokens], and gives float32 [tokens, values].
WrittenGraph write_encoder(const Value& config, const Safetensors& weights, EncoderHead head,
                           Precision precision);

}  // namespace octavo

/// The graph of a BERT-family encoder, written straight from a Hugging Face checkpoint.
#pragma once

#include "nn/architecture.hpp"
#include "nn/graph_writer.hpp"

namespace octavo {

/// It computes in 32 bits, on any device, and is the test oracle of `Transformer`. It takes
/// `input_ids`, int64 [tokens], and gives their last states, float32 [tokens, width].
WrittenGraph write_encoder(const Architecture& architecture, const Weights& weights);

}  // namespace octavo

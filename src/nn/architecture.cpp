#include "nn/architecture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "base/settings.hpp"

namespace octavo {
namespace {

/// What a family calls its settings.
struct Keys {
  const char *layers, *heads, *width, *inner_width, *activation;
};
constexpr Keys kBert{"num_hidden_layers", "num_attention_heads", "hidden_size", "intermediate_size",
                     "hidden_act"};
constexpr Keys kDistilBert{"n_layers", "n_heads", "dim", "hidden_dim", "activation"};

int size(const Value& config, const char* key) {
  const double value = setting(config, key, 0.0);
  if (value < 1 || value > Weights::kLargestAxis)
    fail("The model's config.json gives no usable {}.", key);
  return static_cast<int>(value);
}

Architecture::Activation activation_named(const std::string& name) {
  if (name == "gelu") return Architecture::Activation::gelu;
  if (name == "gelu_new") return Architecture::Activation::gelu_by_tanh;
  if (name == "relu") return Architecture::Activation::relu;
  fail("The model's activation \"{}\" is not supported.", name);
}

const LayerNames& bert_parts() {
  static const LayerNames parts{"attention.self.query",
                                "attention.self.key",
                                "attention.self.value",
                                "attention.output.dense",
                                "attention.output.LayerNorm",
                                "intermediate.dense",
                                "output.dense",
                                "output.LayerNorm"};
  return parts;
}

int head_count(int heads, int width) {
  if (heads < 1 || width % heads != 0) {
    fail("The model's {} heads do not divide its width of {}.", heads, width);
  }
  return heads;
}

}  // namespace

Architecture Architecture::of_bert(const Value& config) {
  const std::string type = setting(config, "model_type", "bert");
  const std::string positions = setting(config, "position_embedding_type", "absolute");
  if (positions != "absolute") fail("The model's {} positions are not supported.", positions);
  const bool roberta = type == "roberta" || type == "xlm-roberta" || type == "camembert";
  if (!roberta && type != "bert" && type != "distilbert") {
    fail("The model is of type \"{}\". Choose a BERT, DistilBERT, RoBERTa or XLM-RoBERTa model.",
         type);
  }
  const Keys& keys = type == "distilbert" ? kDistilBert : kBert;
  Architecture read{
      .layers = size(config, keys.layers),
      .heads = head_count(size(config, keys.heads), size(config, keys.width)),
      .width = size(config, keys.width),
      .inner_width = size(config, keys.inner_width),
      .vocabulary = size(config, "vocab_size"),
      .places = size(config, "max_position_embeddings"),
      .activation = activation_named(setting(config, keys.activation, "gelu")),
      .epsilon = setting(config, "layer_norm_eps", 1e-12F),
      .root = roberta ? "roberta." : type + ".",
      .parts = bert_parts(),
  };
  if (roberta) {
    read.first_place = static_cast<int>(
        std::clamp<double>(setting(config, "pad_token_id", 1.0) + 1, 0, read.places));
  }
  if (type == "distilbert") {
    read.layer_root = "transformer.layer";
    read.parts = {"attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin",
                  "sa_layer_norm",   "ffn.lin1",        "ffn.lin2",        "output_layer_norm"};
  }
  return read;
}

Architecture Architecture::of_deberta(const Value& config, const Weights& weights,
                                      const std::string& root) {
  const std::string words = root + "embeddings.word_embeddings.weight";
  const int width = weights.size(words, 1);
  const int buckets = weights.size(root + "encoder.rel_embeddings.weight", 0) / 2;
  if (buckets < 2) fail("The model has too few buckets for distances.");
  Architecture read{
      .layers = 1,
      .heads = head_count(config.is_null() ? width / 64 : size(config, kBert.heads), width),
      .width = width,
      .vocabulary = weights.size(words, 0),
      .distances = {buckets, 2 * buckets - 1},
      .epsilon = setting(config, "layer_norm_eps", 1e-7F),
      .root = root,
      .parts = bert_parts(),
  };
  for (std::string* part : {&read.parts.query, &read.parts.key, &read.parts.value}) {
    *part += "_proj";
  }
  read.inner_width = weights.size(read.layer(weights, 0).widen + ".bias", 0);
  while (weights.has(read.layer(weights, read.layers).widen + ".bias")) ++read.layers;
  return read;
}

std::string Architecture::locate(const Weights& weights, const std::string& name) const {
  return weights.has("embeddings.word_embeddings.weight") ? name : root + name;
}

LayerNames Architecture::layer(const Weights& weights, int index) const {
  const std::string at = locate(weights, fmt::format("{}.{}.", layer_root, index));
  return {at + parts.query,    at + parts.key,   at + parts.value,  at + parts.mix,
          at + parts.mix_norm, at + parts.widen, at + parts.narrow, at + parts.narrow_norm};
}

Matrix Architecture::positions(const Weights& weights) const {
  const Matrix all =
      weights.matrix(locate(weights, "embeddings.position_embeddings.weight"), places, width);
  // Every token is of the first type.
  if (const std::string types = locate(weights, "embeddings.token_type_embeddings.weight");
      weights.has(types)) {
    std::vector<float> type(width);
    weights.read(types, 0, type);
    for (int row = 0; row < places; ++row) {
      std::ranges::transform(all[row], type, all[row].begin(), std::plus<>());
    }
  }
  return all.band(first_place, places);
}

}  // namespace octavo

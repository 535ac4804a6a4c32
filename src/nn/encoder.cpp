#include "nn/encoder.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

using Name = GraphWriter::Name;
using Operand = LayerWriter::Operand;

/// What a family calls its settings, and the parts of a layer.
struct Naming {
  const char *layers, *heads, *width, *inner_width, *activation;
  const char *layer, *query, *key, *value, *mix, *mix_norm, *widen, *narrow, *narrow_norm;
};
constexpr Naming kBert{
    .layers = "num_hidden_layers",
    .heads = "num_attention_heads",
    .width = "hidden_size",
    .inner_width = "intermediate_size",
    .activation = "hidden_act",
    .layer = "encoder.layer",
    .query = "attention.self.query",
    .key = "attention.self.key",
    .value = "attention.self.value",
    .mix = "attention.output.dense",
    .mix_norm = "attention.output.LayerNorm",
    .widen = "intermediate.dense",
    .narrow = "output.dense",
    .narrow_norm = "output.LayerNorm",
};
constexpr Naming kDistilBert{
    .layers = "n_layers",
    .heads = "n_heads",
    .width = "dim",
    .inner_width = "hidden_dim",
    .activation = "activation",
    .layer = "transformer.layer",
    .query = "attention.q_lin",
    .key = "attention.k_lin",
    .value = "attention.v_lin",
    .mix = "attention.out_lin",
    .mix_norm = "sa_layer_norm",
    .widen = "ffn.lin1",
    .narrow = "ffn.lin2",
    .narrow_norm = "output_layer_norm",
};

struct Family {
  const Naming* naming = &kBert;
  std::string root;        ///< Where a checkpoint with a head keeps the encoder.
  int first_position = 0;  ///< RoBERTa counts positions on from its padding token.
};

Family family_of(const Value& config) {
  const std::string type = setting(config, "model_type", "bert");
  const std::string positions = setting(config, "position_embedding_type", "absolute");
  if (positions != "absolute") fail("The model's {} positions are not supported.", positions);
  if (type == "bert") return {&kBert, "bert."};
  if (type == "distilbert") return {&kDistilBert, "distilbert."};
  if (type == "roberta" || type == "xlm-roberta" || type == "camembert") {
    return {&kBert, "roberta.", setting(config, "pad_token_id", 1) + 1};
  }
  fail("The model is of type \"{}\". Choose a BERT, DistilBERT, RoBERTa or XLM-RoBERTa model.",
       type);
}

/// Activations have two axes, which keeps ONNX Runtime from fusing a sum and its normalisation into
/// SkipLayerNormalization: on a CPU that is several times slower than the two apart.
class EncoderWriter {
 public:
  EncoderWriter(const Value& config, const Safetensors& weights, Precision precision)
      : config_(config),
        weights_(&weights),
        family_(family_of(config)),
        width_(size(family_.naming->width)),
        layers_(graph_, weights, precision) {
    if (weights.has("embeddings.word_embeddings.weight")) family_.root.clear();
  }

  WrittenGraph write(EncoderHead head) && {
    Operand x = embed(graph_.input("input_ids", Element::int64, {-1}));
    for (int i = 0; i < size(family_.naming->layers); ++i) {
      check_cancelled();
      const std::string layer = fmt::format("{}{}.{}.", family_.root, family_.naming->layer, i);
      x = add_and_norm(x.values, attend(x, layer), layer + family_.naming->mix_norm);
      x = add_and_norm(x.values, feed_forward(x, layer), layer + family_.naming->narrow_norm);
    }
    graph_.output(head == EncoderHead::tagger ? tag(x.values) : x.values, Element::float32);
    return std::move(graph_).finish();
  }

 private:
  Operand embed(const Name& ids) {
    const std::string root = family_.root + "embeddings.";
    const Tensor positions = layers_.read(root + "position_embeddings.weight",
                                          {size("max_position_embeddings"), width_});
    // Every token is of the first type.
    if (const std::string types = root + "token_type_embeddings.weight"; weights_->has(types)) {
      std::vector<float> type(width_);
      weights_->read(types, 0, type);
      std::size_t i = 0;
      for (float& value : positions.values<float>()) value += type[i++ % type.size()];
    }
    const Name first = graph_.integers({family_.first_position});
    const Name last = graph_.node("Add", {first, graph_.node("Shape", {ids})});
    const Name places = graph_.node("Slice", {graph_.constant(positions), first, last});
    const Name words = layers_.lookup(ids, root + "word_embeddings", size("vocab_size"), width_);
    return add_and_norm(words, places, root + "LayerNorm");
  }

  Name attend(const Operand& x, const std::string& layer) {
    const Naming& naming = *family_.naming;
    const Name batch_axis = graph_.integers({0});
    const auto project = [&](const char* part) {
      return graph_.node("Unsqueeze",
                         {layers_.linear(x, layer + part, width_, width_), batch_axis});
    };
    const Name heads =
        graph_.node("com.microsoft.MultiHeadAttention",
                    {project(naming.query), project(naming.key), project(naming.value)},
                    {{"num_heads", size(naming.heads)}});
    const Operand joined = layers_.operand(graph_.node("Squeeze", {heads, batch_axis}));
    return layers_.linear(joined, layer + naming.mix, width_, width_);
  }

  Name feed_forward(const Operand& x, const std::string& layer) {
    const Naming& naming = *family_.naming;
    const std::int64_t inner = size(naming.inner_width);
    const Name wide = layers_.product(x, layer + naming.widen, width_, inner);
    const Name active = activate(wide, layers_.bias(layer + naming.widen, inner));
    const std::string narrow = layer + naming.narrow;
    return layers_.linear(layers_.operand_for(active, narrow, inner, width_), narrow, inner,
                          width_);
  }

  Name activate(const Name& x, const Name& bias) {
    const std::string function = setting(config_, family_.naming->activation, "gelu");
    if (function == "gelu") return graph_.node("com.microsoft.BiasGelu", {x, bias});
    if (function == "gelu_new") return graph_.node("com.microsoft.FastGelu", {x, bias});
    if (function == "relu") return graph_.node("Relu", {graph_.node("Add", {x, bias})});
    fail("The model's activation \"{}\" is not supported.", function);
  }

  Operand add_and_norm(const Name& x, const Name& change, const std::string& norm) {
    return layers_.layer_norm(graph_.node("Add", {x, change}), norm, width_,
                              setting(config_, "layer_norm_eps", 1e-12F));
  }

  Name tag(const Name& x) {
    const std::int64_t labels = weights_->shape("classifier.weight").at(0);
    LayerWriter exact(graph_, *weights_, Precision::float32);
    return graph_.node("Softmax", {exact.linear(exact.operand(x), "classifier", width_, labels)});
  }

  std::int64_t size(const char* key) const {
    const auto value = setting<std::int64_t>(config_, key, 0);
    if (value <= 0) fail("The model's config.json gives no {}.", key);
    return value;
  }

  Value config_;
  const Safetensors* weights_;
  Family family_;
  std::int64_t width_;
  GraphWriter graph_;
  LayerWriter layers_;
};

}  // namespace

int encoder_token_limit(const Value& config) {
  return setting(config, "max_position_embeddings", 0) - family_of(config).first_position;
}

WrittenGraph write_encoder(const Value& config, const Safetensors& weights, EncoderHead head,
                           Precision precision) {
  return EncoderWriter(config, weights, precision).write(head);
}

}  // namespace octavo

#include "nn/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

using Name = GraphWriter::Name;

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

class EncoderWriter {
 public:
  EncoderWriter(const Value& config, const Safetensors& weights)
      : config_(config),
        weights_(&weights),
        family_(family_of(config)),
        width_(size(family_.naming->width)),
        epsilon_(setting(config, "layer_norm_eps", 1e-12F)) {
    if (weights.has("embeddings.word_embeddings.weight")) family_.root.clear();
  }

  WrittenGraph write(EncoderHead head) && {
    Name x = embed(graph_.input("input_ids", Element::int64, {1, -1}));
    for (int i = 0; i < size(family_.naming->layers); ++i) {
      check_cancelled();
      const std::string layer = fmt::format("{}{}.{}.", family_.root, family_.naming->layer, i);
      x = feed_forward(attend(x, layer), layer);
    }
    graph_.output(head == EncoderHead::tagger ? tag(x) : x, Element::float32);
    return std::move(graph_).finish();
  }

 private:
  Name embed(const Name& ids) {
    const std::string root = family_.root + "embeddings.";
    const std::int64_t all = size("max_position_embeddings");
    const Tensor positions = read(root + "position_embeddings.weight", {all, width_});
    // Every token is of the first type.
    if (const std::string types = root + "token_type_embeddings.weight"; weights_->has(types)) {
      std::vector<float> type(width_);
      weights_->read(types, 0, type);
      std::size_t i = 0;
      for (float& value : positions.values<float>()) value += type[i++ % type.size()];
    }
    const Name first = graph_.integers({family_.first_position});
    const Name count = graph_.node("Shape", {ids}, {{"start", 1}});
    const Name placed = graph_.node(
        "Slice", {graph_.constant(positions), first, graph_.node("Add", {first, count})});
    const Tensor words = read(root + "word_embeddings.weight", {size("vocab_size"), width_});
    return add_and_norm(graph_.node("Gather", {graph_.constant(words), ids}),
                        graph_.node("Unsqueeze", {placed, graph_.integers({0})}), "",
                        root + "LayerNorm");
  }

  Name attend(const Name& x, const std::string& layer) {
    const Naming& naming = *family_.naming;
    const Tensor biases = Tensor::allocate(Element::float32, {3 * width_});
    std::vector<Name> projected;
    for (const char* part : {naming.query, naming.key, naming.value}) {
      weights_->read(layer + part + ".bias", 0,
                     biases.values<float>().subspan(projected.size() * width_, width_));
      projected.push_back(product(x, layer + part, width_, width_));
    }
    const Name heads =
        graph_.node("com.microsoft.MultiHeadAttention",
                    {projected[0], projected[1], projected[2], graph_.constant(biases)},
                    {{"num_heads", size(naming.heads)}});
    const Name mixed = product(heads, layer + naming.mix, width_, width_);
    return add_and_norm(mixed, x, bias(layer + naming.mix, width_), layer + naming.mix_norm);
  }

  Name feed_forward(const Name& x, const std::string& layer) {
    const Naming& naming = *family_.naming;
    const std::int64_t inner = size(naming.inner_width);
    const Name wide = product(x, layer + naming.widen, width_, inner);
    const Name active = activate(wide, bias(layer + naming.widen, inner));
    const Name narrow = product(active, layer + naming.narrow, inner, width_);
    return add_and_norm(narrow, x, bias(layer + naming.narrow, width_), layer + naming.narrow_norm);
  }

  Name activate(const Name& x, const Name& bias) {
    const std::string function = setting(config_, family_.naming->activation, "gelu");
    if (function == "gelu") return graph_.node("com.microsoft.BiasGelu", {x, bias});
    if (function == "gelu_new") return graph_.node("com.microsoft.FastGelu", {x, bias});
    if (function == "relu") return graph_.node("Relu", {graph_.node("Add", {x, bias})});
    fail("The model's activation \"{}\" is not supported.", function);
  }

  Name tag(const Name& x) {
    const std::int64_t labels = weights_->shape("classifier.weight").at(0);
    const Name logits = product(x, "classifier", width_, labels);
    return graph_.node("Softmax", {graph_.node("Add", {logits, bias("classifier", labels)})});
  }

  /// A linear layer without its bias, which the next node adds as it goes.
  Name product(const Name& x, const std::string& linear, std::int64_t in, std::int64_t out) {
    const Tensor stored = read(linear + ".weight", {out, in});
    const Tensor turned = Tensor::allocate(Element::float32, {in, out});
    const auto from = stored.values<float>();
    const auto to = turned.values<float>();
    for (std::int64_t o = 0; o < out; ++o) {
      for (std::int64_t i = 0; i < in; ++i) to[i * out + o] = from[o * in + i];
    }
    return graph_.node("MatMul", {x, graph_.constant(turned)});
  }

  Name bias(const std::string& linear, std::int64_t out) {
    return graph_.constant(read(linear + ".bias", {out}));
  }

  Name add_and_norm(const Name& x, const Name& skip, const Name& bias, const std::string& norm) {
    const bool old = weights_->has(norm + ".gamma");
    const Name scale = graph_.constant(read(norm + (old ? ".gamma" : ".weight"), {width_}));
    const Name shift = graph_.constant(read(norm + (old ? ".beta" : ".bias"), {width_}));
    return graph_.node("com.microsoft.SkipLayerNormalization", {x, skip, scale, shift, bias},
                       {{"epsilon", epsilon_}});
  }

  Tensor read(const std::string& name, const std::vector<std::int64_t>& shape) const {
    if (weights_->shape(name) != shape) {
      fail("The weights {} have the shape [{}], but config.json calls for [{}].", name,
           fmt::join(weights_->shape(name), ", "), fmt::join(shape, ", "));
    }
    Tensor tensor = Tensor::allocate(Element::float32, shape);
    weights_->read(name, 0, tensor.values<float>());
    return tensor;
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
  float epsilon_;
  GraphWriter graph_;
};

}  // namespace

int encoder_token_limit(const Value& config) {
  return setting(config, "max_position_embeddings", 0) - family_of(config).first_position;
}

WrittenGraph write_encoder(const Value& config, const Safetensors& weights, EncoderHead head) {
  return EncoderWriter(config, weights).write(head);
}

}  // namespace octavo

#include "stages/checkpoint.hpp"

#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "nn/encoder_graph.hpp"
#include "nn/safetensors.hpp"
#include "nn/transformer/transformer.hpp"
#include "ports/inference.hpp"
#include "ports/models.hpp"

namespace octavo {

FileSource files_of(const std::string& model) {
  return [model](const std::string& name) { return optional_model_file(model, name); };
}

std::string EncoderSettings::key(std::string_view use, const std::string& model) const {
  return fmt::format("{} {} {} {}", use, device, quantize, model);
}

struct TextEncoder::Networks {
  std::optional<Transformer> own;
  std::unique_ptr<Network> graph;  ///< In its place.
  std::optional<Classifier> classifier;
};

TextEncoder::~TextEncoder() = default;

TextEncoder::TextEncoder(const std::string& model, EncoderHead head,
                         const EncoderSettings& settings)
    : config_(read_settings(model_file(model, "config.json"))),
      capacity_(Architecture::of_bert(config_).token_limit()),
      tokenizer_(read_tokenizer(files_of(model))) {
  capacity_ -= static_cast<int>(tokenizer_.prefix().size() + tokenizer_.suffix().size());
  if (capacity_ < 1) fail("The config.json of {} leaves no room for any text.", model);
  const auto file = optional_model_file(model, "model.safetensors");
  if (!file) {
    fail(
        "{} has no model.safetensors. Load it in transformers and call save_pretrained to make "
        "one.",
        model);
  }
  const Safetensors weights(*file);
  if (head == EncoderHead::tagger && !weights.has("classifier.weight")) {
    fail("{} was not trained to find entities. Choose a token-classification model.", model);
  }
  const Architecture architecture = Architecture::of_bert(config_);
  auto networks = std::make_unique<Networks>();
  if (settings.quantize && settings.device < 0) {
    // Rounding errors average out of a pooled vector only if it has enough different tokens. With a
    // word or two, all-MiniLM-L6-v2's cosine with the true one would fall to 0.9986.
    const int exact_tokens = head == EncoderHead::none ? 16 : 0;
    networks->own.emplace(architecture, weights, Arithmetic{.quick = true}, exact_tokens);
  } else {
    WrittenGraph graph = write_encoder(architecture, weights);
    networks->graph =
        load_network(Bytes(std::move(graph.onnx)),
                     {.device = settings.device, .weights = std::move(graph.weights)});
  }
  if (head == EncoderHead::tagger) networks->classifier.emplace(weights, architecture.width);
  networks_ = std::move(networks);
}

Matrix TextEncoder::run(std::span<const Token> tokens, std::span<const int> wanted) const {
  std::vector<std::int64_t> ids(tokenizer_.prefix().begin(), tokenizer_.prefix().end());
  for (const Token& token : tokens) ids.push_back(token.id);
  ids.insert(ids.end(), tokenizer_.suffix().begin(), tokenizer_.suffix().end());
  Matrix states;
  if (networks_->own) {
    states = networks_->own->run(ids, wanted);
  } else {
    const NamedTensor input{"input_ids", Tensor::of(Element::int64, {std::ssize(ids)}, ids)};
    states = Matrix(networks_->graph->run({&input, 1}).at(0)).picked(wanted);
  }
  return networks_->classifier ? (*networks_->classifier)(states) : states;
}

}  // namespace octavo

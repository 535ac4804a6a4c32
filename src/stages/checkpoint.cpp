#include "stages/checkpoint.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "ports/models.hpp"

namespace octavo {

FileSource files_of(const std::string& model) {
  return [model](const std::string& name) { return optional_model_file(model, name); };
}

std::string EncoderSettings::key(std::string_view use, const std::string& model) const {
  return fmt::format("{} {} {} {}", use, device, quantize, model);
}

TextEncoder::TextEncoder(const std::string& model, EncoderHead head,
                         const EncoderSettings& settings)
    : config_(read_settings(model_file(model, "config.json"))),
      capacity_(encoder_token_limit(config_)),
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
  const bool int8 = settings.quantize && settings.device < 0;
  WrittenGraph graph =
      write_encoder(config_, weights, head, int8 ? Precision::int8 : Precision::float32);
  network_ = load_network(Bytes(std::move(graph.onnx)),
                          {.device = settings.device, .weights = std::move(graph.weights)});
}

Tensor TextEncoder::run(std::span<const Token> tokens) const {
  std::vector<std::int64_t> ids(tokenizer_.prefix().begin(), tokenizer_.prefix().end());
  for (const Token& token : tokens) ids.push_back(token.id);
  ids.insert(ids.end(), tokenizer_.suffix().begin(), tokenizer_.suffix().end());
  const NamedTensor input{"input_ids", Tensor::of(Element::int64, {std::ssize(ids)}, ids)};
  return network_->run({&input, 1}).at(0);
}

}  // namespace octavo

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/stopwatch.hpp"
#include "octavo/describe.hpp"
#include "octavo/json.hpp"
#include "ports/models.hpp"
#include "stages/checkpoint.hpp"

namespace octavo {
namespace {

/// A sentence-transformers model: an encoder, then the pooling and normalisation that it lists.
class Embedder {
 public:
  Embedder(const std::string& model, const EncoderSettings& settings)
      : encoder_(model, EncoderHead::none, settings) {
    const auto config = [&](const char* name) {
      const auto file = optional_model_file(model, name);
      return file ? read_settings(*file) : Value();
    };
    const Value own = config("sentence_bert_config.json");
    if (setting(own, "do_lower_case", false)) refuse(model, "do_lower_case");
    if (!config("config_sentence_transformers.json")["default_prompt_name"].is_null()) {
      refuse(model, "a default prompt");
    }
    const Tokenizer& tokenizer = encoder_.tokenizer();
    const double limit =
        setting(own, "max_seq_length",
                setting(config("tokenizer_config.json"), "model_max_length", HUGE_VAL));
    const auto framing = static_cast<double>(tokenizer.prefix().size() + tokenizer.suffix().size());
    capacity_ =
        static_cast<std::size_t>(std::clamp<double>(limit - framing, 1, encoder_.capacity()));

    const auto file = optional_model_file(model, "modules.json");
    const Bytes text = file ? file->load() : Bytes("[]");
    const Value modules = parse_json(text.view());
    for (const Value& module : modules.get<List>()) {
      const std::string type = setting(module, "type", "");
      if (type.ends_with(".Pooling")) {
        read_pooling(
            model, read_settings(model_file(model, setting(module, "path", "") + "/config.json")));
      } else if (type.ends_with(".Normalize")) {
        normalises_ = true;
      } else if (!type.ends_with(".Transformer")) {
        refuse(model, type);
      }
    }
  }

  std::vector<double> embed(std::string_view text) const {
    std::vector<Token> tokens = encoder_.tokenizer().encode(text);
    tokens.resize(std::min(tokens.size(), capacity_));
    const Tokenizer& tokenizer = encoder_.tokenizer();
    const std::size_t rows =
        takes_first_ ? 1 : tokenizer.prefix().size() + tokens.size() + tokenizer.suffix().size();
    std::vector<int> places(rows);
    std::iota(places.begin(), places.end(), 0);
    const Matrix states = encoder_.run(tokens, places);
    std::vector<double> vector(states.columns());
    for (const int row : places) {
      std::ranges::transform(vector, states[row], vector.begin(), std::plus<>());
    }
    const double length =
        std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
    const double divisor = normalises_ ? std::max(length, 1e-12) : static_cast<double>(rows);
    for (double& value : vector) value /= divisor;
    return vector;
  }

 private:
  [[noreturn]] static void refuse(const std::string& model, std::string_view feature) {
    fail("{} uses {}, which Octavo does not implement. Choose another model.", model, feature);
  }

  /// The mode is given by name, or by a flag for each.
  void read_pooling(const std::string& model, const Value& config) {
    std::string mode = setting(config, "pooling_mode", "");
    for (const auto& [key, value] : config.get<Row>()) {
      if (key.starts_with("pooling_mode_") && value.get<bool>()) mode += key;
    }
    takes_first_ = mode == "cls" || mode == "pooling_mode_cls_token";
    if (!takes_first_ && mode != "mean" && mode != "pooling_mode_mean_tokens") {
      refuse(model, "the pooling " + mode);
    }
  }

  TextEncoder encoder_;
  std::size_t capacity_ = 0;
  bool takes_first_ = false;  ///< Or else the mean of all tokens.
  bool normalises_ = false;
};

std::vector<std::string> chunks_of(const Value& input) {
  if (const auto* split = input.get_if<TextChunks>()) return split->chunks;
  std::vector<std::string> chunks;
  for (const Value& item : input.get<List>()) {
    if (item.kind() != Kind::string) {
      fail("Item {} of the list is {}, and not a string.", chunks.size() + 1,
           kind_name(item.kind()));
    }
    chunks.push_back(item.get<std::string>());
  }
  return chunks;
}

struct TextEmbeddings : EncoderSettings {
  std::string model = "all-MiniLM-L6-v2";
  std::string chunkCol = "chunk";

  static auto describe() {
    return Describe<TextEmbeddings>("TextEmbeddings", Group::transform,
                                    "Turn a text, or each of a list of chunks, into a vector.")
        .reads<std::string, Document, TextChunks, List>("text")
        .writes<EmbeddingsOutput>("embeddings")
        .keeps_input(true, true)
        .param("model", &TextEmbeddings::model,
               "A sentence-transformers model of the BERT family: its name, repository or folder. "
               "It reads no more of a text than its limit, so cut long ones with TextSplitter.",
               {.required = true})
        .param("chunkCol", &TextEmbeddings::chunkCol,
               "Chunks give a row each. This column gets the chunk's text.",
               {.writes = Kind::string, .advanced = true})
        .params_of<EncoderSettings>();
  }

  void prepare() {
    if (model.find('/') == std::string::npos && !std::filesystem::exists(model)) {
      model = "sentence-transformers/" + model;
    }
  }

  Outputs apply(const Call& call) const {
    const auto embedder = call.model<Embedder>(
        key("TextEmbeddings", model), [&] { return std::make_shared<Embedder>(model, *this); });
    const auto embed = [&](std::string_view text) {
      const Stopwatch stopwatch;
      return EmbeddingsOutput{
          .data = embedder->embed(text), .type = "text", .processing_time = stopwatch.seconds()};
    };
    const Value& input = call.inputs().at(0);
    if (const auto* text = input.get_if<std::string>()) return {{embed(*text)}};
    if (const auto* document = input.get_if<Document>()) return {{embed(document->text)}};
    const std::vector<std::string> chunks = chunks_of(input);
    if (chunks.empty()) return {{EmbeddingsOutput{.type = "text"}}};
    Outputs outputs(chunks.size());
    parallel_for(chunks.size(), [&](std::size_t i) {
      outputs[i] = {.value = embed(chunks[i]), .extras = {{"chunkCol", chunks[i]}}};
    });
    return outputs;
  }
};

const Registration<TextEmbeddings> registration;

}  // namespace
}  // namespace octavo

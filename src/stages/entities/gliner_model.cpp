#include "stages/entities/gliner_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "nn/onnx_weights.hpp"
#include "nn/transformer/span_scorer.hpp"
#include "octavo/error.hpp"
#include "ports/models.hpp"
#include "stages/checkpoint.hpp"

namespace octavo {
namespace {

struct Known {
  std::string_view id;
  const char* repository;
  const char* graph;
  const char* config = "gliner_config.json";
};
/// ScaleDP-TS's registry. The 8-bit exports of the DeBERTa models lose most entities.
constexpr std::array kKnown{
    Known{"gliner-multi-pii", "onnx-community/gliner_multi_pii-v1", "onnx/model_fp16.onnx"},
    Known{"gliner-pii-edge", "knowledgator/gliner-pii-edge-v1.0", "onnx/model.onnx"},
    Known{"gliner-small", "onnx-community/gliner_small-v2.1", "onnx/model_fp16.onnx"},
    Known{"gliner-multi", "onnx-community/gliner_multi-v2.1", "onnx/model_fp16.onnx"},
    Known{"stabrise-pii-multi", "StabRise/pii-detection-en-fr-ge-it-es", "model_int8.model",
          "config.json"},
};

/// The model reads a word by its first token, so the far end of a long one adds nothing but cost.
constexpr std::size_t kMostTokensInWord = 64;

/// There the graph can use WebGPU, and the core's heap need not hold the file.
#ifdef __EMSCRIPTEN__
constexpr bool kInBrowser = true;
#else
constexpr bool kInBrowser = false;
#endif

/// Whether logits differ by under a twentieth of their spread, as half-precision ones may. Spans
/// from the last words do not count, since some pass the end.
bool agree(const Tensor& ours, const Tensor& theirs, std::size_t span_words) {
  const std::size_t words = theirs.shape[1];
  const std::span<const float> expected =
      theirs.values<float>().first(theirs.count() / words * (words - span_words));
  const double mean =
      std::accumulate(expected.begin(), expected.end(), 0.0) / static_cast<double>(expected.size());
  double spread = 0;
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    spread += std::pow(expected[i] - mean, 2);
    error += std::pow(expected[i] - ours.values<float>()[i], 2);
  }
  return std::sqrt(error) < std::sqrt(spread) / 20;
}

float logistic(float logit) { return 1 / (1 + std::exp(-logit)); }

}  // namespace

struct GlinerModel::Source {
  Source(const std::string& model, std::string file) : repository(model), graph(std::move(file)) {
    if (model == "stabrise-pii-multi-g2") {
      fail("{} is a GLiNER 2 model, which Octavo does not run. Use gliner-multi-pii.", model);
    }
    const auto known = std::ranges::find(kKnown, model, &Known::id);
    if (known != kKnown.end()) repository = known->repository;
    config = read_settings(
        model_file(repository, known != kKnown.end() ? known->config : "gliner_config.json"));
    if (graph.empty() && known != kKnown.end()) graph = known->graph;
    if (graph.empty()) {
      graph = optional_model_file(repository, "model.onnx") ? "model.onnx" : "onnx/model.onnx";
    }
    for (const auto& [key, usual] :
         {std::pair{"words_splitter_type", "whitespace"}, {"subtoken_pooling", "first"}}) {
      if (const std::string value = setting(config, key, usual); value != usual) {
        fail(R"({} has the {} "{}". Octavo implements only "{}".)", model, key, value, usual);
      }
    }
    markers = {setting(config, "ent_token", "<<ENT>>"), setting(config, "sep_token", "<<SEP>>")};
  }

  std::string repository;
  std::string graph;
  Value config;
  std::vector<std::string> markers;
};

GlinerModel::GlinerModel(const std::string& model, const std::string& file, int device,
                         bool quantize)
    : GlinerModel(Source(model, file), device, quantize) {}

GlinerModel::~GlinerModel() = default;

GlinerModel::GlinerModel(const Source& source, int device, bool quantize)
    : tokenizer_(read_tokenizer(files_of(source.repository)), source.markers),
      label_marker_(tokenizer_.special(source.markers[0])),
      text_marker_(tokenizer_.special(source.markers[1])),
      span_words_(std::max(1, setting(source.config, "max_width", 12))),
      window_words_(std::max(1, setting(source.config, "max_len", 384))),
      scores_tokens_(setting(source.config, "span_mode", "") == "token_level") {
  const Bytes file = model_file(source.repository, source.graph);
  const std::string encoder = setting(source.config["encoder_config"], "model_type", "deberta-v2");
  const bool suits = !kInBrowser && !scores_tokens_ && encoder == "deberta-v2";
  if (quantize && device < 0 && suits && load_scorer(source.config, file.load())) return;
  network_ = load_network(file, {.device = device});
}

/// Weights do not tell all of a design, so the graph has the last word. The two are never in memory
/// together.
bool GlinerModel::load_scorer(const Value& config, const Bytes& graph) try {
  const OnnxWeights weights(graph, SpanScorer::kLandmark);
  network_ = load_network(graph);
  const Tensor expected = sample_logits();
  network_.reset();
  scorer_ = std::make_unique<SpanScorer>(config["encoder_config"], weights, Arithmetic());
  if (!agree(sample_logits(), expected, span_words_)) scorer_.reset();
  return scorer_ != nullptr;
} catch (const Error&) {
  scorer_.reset();
  return false;
}

Tensor GlinerModel::sample_logits() const {
  constexpr std::size_t kTokens = 160;  // Past 128, DeBERTa's distances share buckets.
  const std::array sentence{"Anna", "Meier", "left", "Lisbon", "on",
                            "3",    "May",   "for",  "work",   "."};
  std::vector<Ids> words;
  for (std::size_t tokens = 0; tokens < kTokens || words.size() <= span_words_;) {
    words.push_back(encode(sentence[words.size() % sentence.size()]));
    if (words.back().empty()) words.back().push_back(text_marker_);
    tokens += words.back().size();
  }
  return logits(std::array{encode("person"), encode("date")}, words);
}

GlinerModel::Ids GlinerModel::encode(std::string_view word) const {
  Ids ids;
  for (const Token& token : tokenizer_.encode(word)) ids.push_back(token.id);
  return ids;
}

Tensor GlinerModel::logits(std::span<const Ids> labels, std::span<const Ids> words) const {
  Ids ids(tokenizer_.prefix().begin(), tokenizer_.prefix().end());
  std::vector<int> places;  // Of each label's marker, and of each word's first token.
  for (const Ids& label : labels) {
    places.push_back(static_cast<int>(ids.size()));
    ids.push_back(label_marker_);
    ids.insert(ids.end(), label.begin(), label.end());
  }
  ids.push_back(text_marker_);
  for (const Ids& word : words) {
    places.push_back(static_cast<int>(ids.size()));
    ids.insert(ids.end(), word.data(), word.data() + std::min(word.size(), kMostTokensInWord));
  }
  ids.insert(ids.end(), tokenizer_.suffix().begin(), tokenizer_.suffix().end());
  if (scorer_) {
    return scorer_->run(ids, places, static_cast<int>(labels.size()),
                        static_cast<int>(span_words_));
  }

  const std::int64_t count = std::ssize(words);
  Ids numbers(ids.size());  // A word's number, from 1, on its first token.
  for (std::int64_t word = 0; word < count; ++word)
    numbers[places[labels.size() + word]] = word + 1;
  Ids spans;
  std::vector<std::uint8_t> fits;
  for (std::int64_t first = 0; first < count; ++first) {
    for (std::int64_t last = first; last < first + static_cast<std::int64_t>(span_words_); ++last) {
      spans.insert(spans.end(), {first, std::min(last, count - 1)});
      fits.push_back(last < count ? 1 : 0);
    }
  }

  const std::map<std::string, Tensor> offered{
      {"input_ids", Tensor::of(Element::int64, {1, std::ssize(ids)}, ids)},
      {"attention_mask", Tensor::of(Element::int64, {1, std::ssize(ids)}, Ids(ids.size(), 1))},
      {"words_mask", Tensor::of(Element::int64, {1, std::ssize(ids)}, numbers)},
      {"text_lengths", Tensor::of(Element::int64, {1, 1}, Ids{count})},
      {"span_idx", Tensor::of(Element::int64, {1, std::ssize(fits), 2}, spans)},
      {"span_mask", Tensor::of(Element::boolean, {1, std::ssize(fits)}, fits)},
  };
  std::vector<NamedTensor> inputs;
  for (const TensorInfo& input : network_->inputs()) {
    if (!offered.contains(input.name)) {
      fail("The graph needs the input {}, which span and token-level GLiNER models do not have.",
           input.name);
    }
    inputs.push_back({input.name, offered.at(input.name)});
  }
  Tensor result = network_->run(inputs).at(0);
  const Ids shape = scores_tokens_
                        ? Ids{1, count, std::ssize(labels), 3}
                        : Ids{1, count, static_cast<std::int64_t>(span_words_), std::ssize(labels)};
  if (result.element != Element::float32 || result.shape != shape) {
    fail("The graph gave [{}] in place of [{}] 32-bit scores. Export it again with `gliner`.",
         fmt::join(result.shape, ", "), fmt::join(shape, ", "));
  }
  return result;
}

std::vector<ScoredSpan> GlinerModel::score(std::span<const Ids> labels, std::span<const Ids> words,
                                           Window window, double threshold) const {
  const std::size_t count = window.end - window.begin;
  const Tensor tensor = logits(labels, words.subspan(window.begin, count));
  const std::span<float> scores = tensor.values<float>();
  // Half-precision graphs can overflow, and that must not pass for a page without entities.
  if (std::ranges::any_of(scores, [](float logit) { return std::isnan(logit); })) {
    fail("The model's scores are not numbers. Set modelFile to its 32-bit graph.");
  }
  std::ranges::transform(scores, scores.begin(), logistic);

  std::vector<ScoredSpan> found;
  for (std::size_t first = 0; first < count; ++first) {
    for (std::size_t label = 0; label < labels.size(); ++label) {
      const auto offer = [&](std::size_t last, float score) {
        if (score < threshold) return;
        found.push_back({window.begin + first, window.begin + last + 1, label, score});
      };
      if (scores_tokens_) {
        // A span is as weak as the weakest of its start, its end and the words inside it.
        enum Role : std::uint8_t { kStart, kEnd, kInside };
        const auto as = [&](Role role, std::size_t word) {
          return scores[(word * labels.size() + label) * 3 + role];
        };
        float weakest = as(kStart, first);
        for (std::size_t last = first; last < count && weakest >= threshold; ++last) {
          weakest = std::min(weakest, as(kInside, last));
          offer(last, std::min(weakest, as(kEnd, last)));
        }
      } else {
        for (std::size_t more = 0; more < std::min(span_words_, count - first); ++more) {
          offer(first + more, scores[(first * span_words_ + more) * labels.size() + label]);
        }
      }
    }
  }
  return found;
}

}  // namespace octavo

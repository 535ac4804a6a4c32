#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/row.hpp"
#include "ports/inference.hpp"
#include "text/spans.hpp"
#include "text/tokenizer/tokenizer.hpp"

namespace octavo {

class SpanScorer;

/// An exported GLiNER model that scores spans, or tokens. Any thread may use it.
class GlinerModel {
 public:
  using Ids = std::vector<std::int64_t>;

  /// `model` is one of ScaleDP-TS's ids, a repository or a folder. `file` is its graph; "" takes
  /// the usual one. With `quantize`, a span model on a DeBERTa may run as a SpanScorer.
  GlinerModel(const std::string& model, const std::string& file, int device, bool quantize);
  ~GlinerModel();

  /// The most words in a span of a span model.
  std::size_t span_words() const { return span_words_; }
  /// The most words that it was trained to read at once.
  int window_words() const { return window_words_; }

  /// The tokens of one word or label. There may be none, as for a control character.
  Ids encode(std::string_view word) const;

  /// Every span in `window` of `words` that scores `threshold` or more for one of `labels`.
  std::vector<ScoredSpan> score(std::span<const Ids> labels, std::span<const Ids> words,
                                Window window, double threshold) const;

 private:
  struct Source;
  GlinerModel(const Source& source, int device, bool quantize);

  /// False unless a SpanScorer reads the graph's weights and gives its scores.
  bool load_scorer(const Value& config, const Bytes& graph);
  Tensor sample_logits() const;
  Tensor logits(std::span<const Ids> labels, std::span<const Ids> words) const;

  Tokenizer tokenizer_;
  int label_marker_;
  int text_marker_;
  std::size_t span_words_;
  int window_words_;
  bool scores_tokens_;
  std::unique_ptr<Network> network_;
  std::unique_ptr<const SpanScorer> scorer_;  ///< In its place.
};

}  // namespace octavo

#include "stages/entities/tagger.hpp"

#include <algorithm>

#include "base/settings.hpp"
#include "text/windows.hpp"

namespace octavo {
namespace {

/// A token-classification model. A word takes the tag of its first token.
class Tagger {
 public:
  Tagger(const std::string& model, const EncoderSettings& settings)
      : encoder_(model, EncoderHead::tagger, settings) {}

  std::vector<Mention> find(std::string_view text) const {
    const Tokenizer& tokenizer = encoder_.tokenizer();
    const int budget = encoder_.capacity();
    const std::vector<Token> tokens = tokenizer.encode(text, Tokenizer::Spaces::collapse);
    const std::vector<TokenizedWord> words =
        group_words(text, tokens, tokenizer.splits_words(), (budget + 1) / 2);
    std::vector<int> costs;
    costs.reserve(words.size());
    for (const TokenizedWord& word : words) costs.push_back(word.tokens);
    const std::vector<Window> windows = cut_windows(costs, {budget, budget / 8});

    // Windows part in the middle of their overlap, so each word is tagged once, with context on
    // both sides. Entities are joined afterwards, and so never notice the seams.
    const auto seam = [&](std::size_t w) {
      if (w == 0) return std::size_t{0};
      return w == windows.size() ? words.size() : (windows[w].begin + windows[w - 1].end) / 2;
    };
    std::vector<Mention> tagged(words.size());
    parallel_for(windows.size(), [&](std::size_t w) {
      const std::size_t first = words[windows[w].begin].first_token;
      const TokenizedWord& last = words[windows[w].end - 1];
      const Tensor scores =
          encoder_.run(std::span(tokens).subspan(first, last.first_token + last.tokens - first));
      const auto labels = static_cast<std::size_t>(scores.shape.back());
      for (std::size_t i = seam(w); i < seam(w + 1); ++i) {
        const std::size_t row = tokenizer.prefix().size() + words[i].first_token - first;
        const std::span<float> chances = scores.values<float>().subspan(row * labels, labels);
        const auto best = std::ranges::max_element(chances);
        tagged[i] = {words[i].begin, words[i].end, label(best - chances.begin()), *best};
      }
    });
    return join_tags(tagged);
  }

 private:
  std::string label(std::ptrdiff_t index) const {
    const std::string id = std::to_string(index);
    return setting(encoder_.config()["id2label"], id, "LABEL_" + id);
  }

  TextEncoder encoder_;
};

}  // namespace

std::vector<Mention> TaggerModel::tag(const Call& call, std::string_view text) const {
  const auto load = [&] { return std::make_shared<Tagger>(model, *this); };
  return call.model<Tagger>(key("Ner", model), load)->find(text);
}

}  // namespace octavo

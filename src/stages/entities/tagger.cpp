#include "stages/entities/tagger.hpp"

#include <algorithm>
#include <utility>

#include "base/settings.hpp"
#include "text/breaks.hpp"
#include "text/windows.hpp"

namespace octavo {
namespace {

/// Attention costs more in longer windows, and models that were trained on sentences tag them
/// worse.
constexpr int kMostTokens = 384;

/// A token-classification model. A word takes the tag of its first token.
class Tagger {
 public:
  Tagger(const std::string& model, const EncoderSettings& settings)
      : encoder_(model, EncoderHead::tagger, settings) {}

  std::vector<Mention> find(std::string_view text) const {
    const Tokenizer& tokenizer = encoder_.tokenizer();
    const int budget = std::min(encoder_.capacity(), kMostTokens);
    std::vector<Token> tokens = tokenizer.encode(text, Tokenizer::Spaces::collapse);
    std::vector<TokenizedWord> words =
        group_words(text, tokens, tokenizer.splits_words(), (budget + 1) / 2);
    const std::vector<std::size_t> commas = mark_breaks(text, tokens, words);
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
      std::vector<int> places;
      for (std::size_t i = seam(w); i < seam(w + 1); ++i) {
        places.push_back(
            static_cast<int>(tokenizer.prefix().size() + words[i].first_token - first));
      }
      const Matrix scores = encoder_.run(
          std::span(tokens).subspan(first, last.first_token + last.tokens - first), places);
      for (std::size_t i = seam(w); i < seam(w + 1); ++i) {
        const std::span<float> chances = scores[static_cast<int>(i - seam(w))];
        const auto best = std::ranges::max_element(chances);
        tagged[i] = {words[i].begin, words[i].end, label(best - chances.begin()), *best};
      }
    });
    // A comma that is not in the text parts two entities, or else is as if it were not there.
    for (const std::size_t i : commas) {
      if (tagged[i].label != "O") tagged[i].label.clear();
    }
    std::erase_if(tagged, [](const Mention& word) { return word.label.empty(); });
    return join_tags(tagged);
  }

 private:
  /// Models see no line breaks, so each deliberate one gets a comma, as a word of its own. Returns
  /// their places in `words`.
  std::vector<std::size_t> mark_breaks(std::string_view text, std::vector<Token>& tokens,
                                       std::vector<TokenizedWord>& words) const {
    const std::vector<std::size_t> breaks = deliberate_breaks(text);
    const std::vector<Token> sample = encoder_.tokenizer().encode("Marsh,");
    std::vector<std::size_t> commas;
    if (breaks.empty() || sample.empty()) return commas;
    const std::vector<Token> unmarked = std::exchange(tokens, {});
    for (TokenizedWord word : std::exchange(words, {})) {
      const auto own = std::span(unmarked).subspan(word.first_token, word.tokens);
      word.first_token = tokens.size();
      words.push_back(word);
      tokens.insert(tokens.end(), own.begin(), own.end());
      if (word.begin == word.end || !std::ranges::binary_search(breaks, word.end)) continue;
      commas.push_back(words.size());
      words.push_back({word.end, word.end, tokens.size(), 1});
      tokens.push_back(sample.back());
    }
    return commas;
  }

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

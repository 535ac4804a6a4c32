#include "text/tagging.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "text/characters.hpp"

namespace octavo {
namespace {

/// For each byte of `text`, the number of the word that it is in or that comes next.
std::vector<int> number_words(std::string_view text) {
  std::vector<int> numbers(text.size() + 1);
  int number = 0;
  for (std::size_t at = 0; at < text.size();) {
    // One run of spaces and of what follows them, and its part between the outer punctuation.
    const std::size_t start = at;
    std::size_t core_begin = text.size();
    std::size_t core_end = 0;
    bool begun = false;
    for (std::size_t next = at; at < text.size(); at = next) {
      const char32_t c = next_code_point(text, next);
      if (is_white_space(c) && begun) break;
      if (is_white_space(c)) continue;
      if (!is_punctuation(c)) {
        core_begin = std::min(core_begin, begun ? at : start);
        core_end = next;
      }
      begun = true;
    }
    for (std::size_t i = start; i < at; ++i) {
      if (i == start || i == core_begin || i == core_end) ++number;
      numbers[i] = number;
    }
  }
  numbers.back() = number + 1;
  return numbers;
}

/// Moves past the characters that `belong`.
std::size_t skip(std::string_view text, std::size_t at, bool (*belong)(char32_t)) {
  for (std::size_t next = at; at < text.size() && belong(next_code_point(text, next));) at = next;
  return at;
}

bool opens_unspaced(std::string_view text, std::size_t at) {
  return at < text.size() && is_unspaced(next_code_point(text, at));
}

}  // namespace

std::vector<TokenizedWord> group_words(std::string_view text, std::span<const Token> tokens,
                                       bool splits_words, int most_tokens) {
  const std::vector<int> numbers = splits_words ? std::vector<int>() : number_words(text);
  std::vector<TokenizedWord> words;
  const auto continues = [&](const Token& token, std::size_t begin) {
    if (words.empty() || words.back().tokens == most_tokens) return false;
    const TokenizedWord& word = words.back();
    if (splits_words) return token.continues;
    if (begin < word.end || word.begin == word.end) return true;  // Bytes of one character.
    return numbers[begin] == numbers[word.begin] && !opens_unspaced(text, begin) &&
           !opens_unspaced(text, word.begin);
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::size_t begin = skip(text, tokens[i].begin, is_white_space);
    if (!continues(tokens[i], begin)) words.push_back({begin, begin, i});
    // Normalisers drop accents, and so leave them out of a token's range.
    const std::size_t end = splits_words ? skip(text, tokens[i].end, is_mark) : tokens[i].end;
    words.back().end = std::max(words.back().end, end);
    ++words.back().tokens;
  }
  return words;
}

std::vector<Mention> join_tags(std::span<const Mention> words) {
  std::vector<Mention> mentions;
  int open = 0;  // The words in the last mention, if another may join it.
  for (const Mention& word : words) {
    std::string_view label = word.label;
    const bool marked = label.size() > 2 && label[1] == '-' &&
                        std::string_view("BILUES").find(label[0]) != std::string_view::npos;
    const char place = marked ? label[0] : 'I';
    if (marked) label.remove_prefix(2);
    if (label == "O") {
      open = 0;
      continue;
    }
    const bool starts = place == 'B' || place == 'U' || place == 'S';
    if (starts || open == 0 || mentions.back().label != label) {
      mentions.push_back({.begin = word.begin, .label = std::string(label)});
      open = 0;
    }
    Mention& mention = mentions.back();
    mention.end = word.end;
    mention.score += (word.score - mention.score) / ++open;
    if (place != 'B' && place != 'I') open = 0;
  }
  return mentions;
}

}  // namespace octavo

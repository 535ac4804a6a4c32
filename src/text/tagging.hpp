/// From a tag for each word to the mentions of entities.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/tokenizer/tokenizer.hpp"

namespace octavo {

/// The bytes [begin, end) of a text, and what they name.
struct Mention {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string label;
  double score = 0;
};

/// The bytes [begin, end) of a text, which are spelled by `tokens` tokens from `first_token`.
struct TokenizedWord {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t first_token = 0;
  int tokens = 0;
};

/// Groups all of `tokens` into words of at most `most_tokens`. If the tokenizer `splits_words`,
/// they are its pieces. Otherwise they end at spaces, at the punctuation around them, and after
/// each token of a script that has no spaces.
std::vector<TokenizedWord> group_words(std::string_view text, std::span<const Token> tokens,
                                       bool splits_words, int most_tokens);

/// Joins words, labelled in the BIO, BILOU or BIOES scheme or in none, into the entities that they
/// spell. An entity's score is the mean of its words'. "O" is no entity.
std::vector<Mention> join_tags(std::span<const Mention> words);

}  // namespace octavo

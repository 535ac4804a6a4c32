/// The steps of a tokenizer, each made from its part of a tokenizer.json.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/tokenizer/letters.hpp"
#include "text/tokenizer/tokenizer.hpp"

namespace octavo::tokenizer {

using Normalizer = std::function<Letters(Letters)>;
Normalizer make_normalizer(const Value& description);
/// SentencePiece's table of replacements, given in base 64.
Normalizer make_precompiled(std::string_view base64);

/// Cuts text, which is never empty, into the pieces that no token may cross, and appends them.
using PreTokenizer = std::function<void(Letters, std::vector<Letters>& pieces)>;
PreTokenizer make_pre_tokenizer(const Value& description);
/// What a byte-level tokenizer writes for a space.
inline constexpr char32_t kByteLevelSpace = U'Ġ';

/// Tokens and their ids. It borrows the tokens from the description.
using Vocabulary = std::unordered_map<std::string_view, int>;
Vocabulary read_vocabulary(const Value& model);

/// Gives the tokens of one piece, with `begin` and `end` counted in its letters.
using Model = std::function<std::vector<Token>(std::span<const Letter>)>;
/// `vocabulary` must outlive the result. `unknown` is the id for what it cannot spell, or -1.
Model make_model(const Value& model, const Vocabulary& vocabulary, int unknown);

}  // namespace octavo::tokenizer

#include "text/tokenizer/tokenizer.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "text/characters.hpp"
#include "text/tokenizer/steps.hpp"

namespace octavo {
namespace {

using namespace tokenizer;

/// Tokens that were added to the vocabulary, and are picked out before the text is cut up.
class AddedTokens {
 public:
  void add(const Value& description, Letters content) {
    for (const char* option : {"single_word", "lstrip", "rstrip"}) {
      if (setting(description, option, false)) unsupported("option of added tokens", option);
    }
    if (content.empty()) return;
    std::vector<Added>& rivals = by_initial_[content[0].code];
    const auto place = std::ranges::find_if(
        rivals, [&](const Added& rival) { return rival.content.size() < content.size(); });
    rivals.insert(place, {setting(description, "id", 0), std::move(content)});
  }

  /// Calls `found(id, letters)` for each token, longest first, and `rest(letters)` between them.
  void split(std::span<const Letter> text, auto&& found, auto&& rest) const {
    for (std::size_t at = 0; at < text.size();) {
      if (const Added* added = starting(text.subspan(at))) {
        if (at > 0) rest(text.first(at));
        found(added->id, text.subspan(at, added->content.size()));
        text = text.subspan(std::exchange(at, 0) + added->content.size());
      } else {
        ++at;
      }
    }
    if (!text.empty()) rest(text);
  }

 private:
  struct Added {
    int id = 0;
    Letters content;
  };

  const Added* starting(std::span<const Letter> text) const {
    const auto rivals = by_initial_.find(text[0].code);
    if (rivals == by_initial_.end()) return nullptr;
    for (const Added& added : rivals->second) {
      const auto start = text.first(std::min(text.size(), added.content.size()));
      if (std::ranges::equal(start, added.content, {}, &Letter::code, &Letter::code)) return &added;
    }
    return nullptr;
  }

  std::unordered_map<char32_t, std::vector<Added>> by_initial_;
};

/// What the post-processor does to a single text.
struct Framing {
  std::vector<int> prefix;
  std::vector<int> suffix;
  bool trims = false;         ///< A token's range leaves out its spaces,
  bool spares_first = false;  ///< but for one that opens the text.

  void read(const Value& step) {
    if (step.is_null()) return;
    const std::string type = setting(step, "type", "");
    if (type == "Sequence") {
      for (const Value& inner : setting(step, "processors", List{})) read(inner);
    } else if (type == "TemplateProcessing") {
      read_template(step);
    } else if (type == "BertProcessing" || type == "RobertaProcessing") {
      prefix = {setting(step["cls"], "1", 0)};
      suffix = {setting(step["sep"], "1", 0)};
    } else if (type != "ByteLevel") {
      unsupported("post-processor", type);
    }
    if (setting(step, "trim_offsets", false)) {
      trims = true;
      spares_first = setting(step, "add_prefix_space", true);
    }
  }

  void read_template(const Value& step) {
    std::vector<int>* side = &prefix;
    for (const Value& item : setting(step, "single", List{})) {
      if (item["SpecialToken"].is_null()) {
        side = &suffix;
        continue;
      }
      const Value special = step["special_tokens"][setting(item["SpecialToken"], "id", "")];
      for (const Value& id : setting(special, "ids", List{})) {
        side->push_back(static_cast<int>(whole_number(id)));
      }
    }
  }

  Token place(int id, std::span<const Letter> letters, bool continues) const {
    Token token{id, letters.front().begin, letters.back().end, continues};
    if (!trims) return token;
    const auto is_space = [](const Letter& letter) {
      return letter.code == kByteLevelSpace || is_white_space(letter.code);
    };
    const auto first = std::ranges::find_if_not(letters, is_space);
    const auto last = std::ranges::find_if_not(letters.rbegin(), letters.rend(), is_space);
    const bool spared = spares_first && token.begin == 0 && first == letters.begin() + 1;
    if (!spared) token.begin = first == letters.end() ? token.end : first->begin;
    token.end = last == letters.rend() ? token.begin : last->end;
    return token;
  }
};

Letters collapsed(const Letters& letters) {
  Letters result;
  for (const Letter& letter : letters) {
    if (!is_white_space(letter.code)) {
      result.push_back(letter);
    } else if (!result.empty() && result.back().code != ' ') {
      result.push_back(letter.as(' '));
    }
  }
  if (!result.empty() && result.back().code == ' ') result.pop_back();
  return result;
}

}  // namespace

struct Tokenizer::Parts {
  Value words;  ///< Owns the text that `vocabulary` borrows.
  Vocabulary vocabulary;
  std::unordered_map<std::string, int> specials;
  AddedTokens raw;
  AddedTokens normalized;
  Normalizer normalize;
  PreTokenizer pre_tokenize;
  Model model;
  Framing framing;
  bool splits_words = false;
};

Tokenizer::Tokenizer(const Value& description, const std::vector<std::string>& reserved) {
  const std::string version = setting(description, "version", "1.0");
  if (version != "1.0") unsupported("file format", version);
  auto parts = std::make_shared<Parts>();
  const Value model = description["model"];
  parts->words = model["vocab"];
  parts->vocabulary = read_vocabulary(model);
  parts->normalize = make_normalizer(description["normalizer"]);
  parts->pre_tokenize = make_pre_tokenizer(description["pre_tokenizer"]);
  parts->splits_words = setting(description["pre_tokenizer"], "type", "") == "BertPreTokenizer";
  parts->framing.read(description["post_processor"]);

  const auto named = parts->vocabulary.find(setting(model, "unk_token", ""));
  const int unknown =
      setting(model, "unk_id", named == parts->vocabulary.end() ? -1 : named->second);
  for (const Value& added : setting(description, "added_tokens", List{})) {
    const std::string content = setting(added, "content", "");
    if (setting(added, "special", false) || std::ranges::count(reserved, content) > 0) {
      parts->specials[content] = setting(added, "id", 0);
      parts->vocabulary.erase(content);  // Or Unigram could spell "</s>" with the token itself.
    } else if (setting(added, "normalized", true)) {
      parts->normalized.add(added, parts->normalize(letters_of(content)));
    } else {
      parts->raw.add(added, letters_of(content));
    }
  }
  parts->model = make_model(model, parts->vocabulary, unknown);
  parts_ = std::move(parts);
}

std::vector<Token> Tokenizer::encode(std::string_view text, Spaces spaces) const {
  if (text.size() > std::numeric_limits<int>::max()) fail("A text cannot be longer than 2 GB.");
  const Parts& parts = *parts_;
  std::vector<Token> tokens;
  const auto added = [&](int id, std::span<const Letter> letters) {
    tokens.push_back(parts.framing.place(id, letters, false));
  };
  const auto spell = [&](std::span<const Letter> letters) {
    std::vector<Letters> pieces;
    parts.pre_tokenize({letters.begin(), letters.end()}, pieces);
    for (const std::span<const Letter> piece : pieces) {
      for (const Token& token : parts.model(piece)) {
        tokens.push_back(parts.framing.place(
            token.id, piece.subspan(token.begin, token.end - token.begin), token.begin > 0));
      }
    }
  };
  const auto normalize = [&](std::span<const Letter> letters) {
    parts.normalized.split(parts.normalize({letters.begin(), letters.end()}), added, spell);
  };
  const Letters letters = letters_of(text);
  parts.raw.split(spaces == Spaces::collapse ? collapsed(letters) : letters, added, normalize);
  return tokens;
}

const std::vector<int>& Tokenizer::prefix() const { return parts_->framing.prefix; }

const std::vector<int>& Tokenizer::suffix() const { return parts_->framing.suffix; }

int Tokenizer::special(std::string_view token) const {
  const auto found = parts_->specials.find(std::string(token));
  if (found == parts_->specials.end()) fail("The tokenizer has no special token {}.", token);
  return found->second;
}

bool Tokenizer::splits_words() const { return parts_->splits_words; }

}  // namespace octavo

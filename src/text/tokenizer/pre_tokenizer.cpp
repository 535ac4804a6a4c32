#include <array>
#include <utility>

#include "base/settings.hpp"
#include "text/characters.hpp"
#include "text/tokenizer/steps.hpp"

namespace octavo::tokenizer {
namespace {

void append(std::vector<Letters>& pieces, Letters& piece) {
  if (!piece.empty()) pieces.push_back(std::exchange(piece, {}));
}

PreTokenizer split_at_spaces(bool isolate_punctuation) {
  return [=](const Letters& letters, std::vector<Letters>& pieces) {
    Letters piece;
    for (const Letter& letter : letters) {
      const bool space = is_white_space(letter.code);
      const bool alone = isolate_punctuation && is_punctuation(letter.code);
      if (space || alone) append(pieces, piece);
      if (!space) piece.push_back(letter);
      if (alone) append(pieces, piece);
    }
    append(pieces, piece);
  };
}

/// Each match is a piece, and so is each stretch between two.
PreTokenizer isolate(const Regex& pattern) {
  return [=](const Letters& letters, std::vector<Letters>& pieces) {
    std::size_t at = 0;
    const auto cut = [&](std::size_t end) {
      if (end > at) pieces.emplace_back(letters.data() + at, letters.data() + end);
      at = end;
    };
    for (const Regex::Match& match : Spelling(letters).find_all(pattern)) {
      cut(match.begin);
      cut(match.end);
    }
    cut(letters.size());
  };
}

PreTokenizer metaspace(const Value& description) {
  const std::string replacement = setting(description, "replacement", "▁");
  if (replacement.empty()) unsupported("Metaspace replacement", replacement);
  const char32_t mark = letters_of(replacement)[0].code;
  const std::string prepend = setting(description, "add_prefix_space", true)
                                  ? setting(description, "prepend_scheme", "always")
                                  : "never";
  const bool split = setting(description, "split", true);
  return [=](const Letters& letters, std::vector<Letters>& pieces) {
    const auto is_gap = [&](char32_t code) { return code == ' ' || code == mark; };
    Letters piece;
    if (!is_gap(letters[0].code) &&
        (prepend == "always" || (prepend == "first" && letters[0].begin == 0))) {
      piece.push_back(letters[0].as(mark));
    }
    for (const Letter& letter : letters) {
      if (split && is_gap(letter.code)) append(pieces, piece);
      piece.push_back(is_gap(letter.code) ? letter.as(mark) : letter);
    }
    append(pieces, piece);
  };
}

/// GPT-2's alphabet: printable bytes stand for themselves, and the rest count on from U+0100.
constexpr auto kByteAlphabet = [] {
  std::array<char32_t, 256> alphabet{};
  char32_t spare = 0x100;
  for (char32_t byte = 0; byte < alphabet.size(); ++byte) {
    const bool printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    alphabet[byte] = printable ? byte : spare++;
  }
  return alphabet;
}();
static_assert(kByteAlphabet[' '] == kByteLevelSpace);

Letters as_bytes(const Letters& letters) {
  const Spelling spelling(letters);
  Letters bytes;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    for (const unsigned char byte : spelling.slice(i, i + 1)) {
      bytes.push_back(letters[i].as(kByteAlphabet[byte]));
    }
  }
  return bytes;
}

PreTokenizer byte_level(const Value& description) {
  const bool prefix = setting(description, "add_prefix_space", true);
  const PreTokenizer split =
      setting(description, "use_regex", true)
          ? isolate(
                Regex(R"('(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)"))
          : make_pre_tokenizer({});
  return [=](Letters letters, std::vector<Letters>& pieces) {
    if (prefix && letters[0].code != ' ') letters.insert(letters.begin(), letters[0].as(' '));
    const std::size_t first = pieces.size();
    split(std::move(letters), pieces);
    for (Letters& piece : std::span(pieces).subspan(first)) piece = as_bytes(piece);
  };
}

PreTokenizer sequence(const Value& descriptions) {
  std::vector<PreTokenizer> steps;
  for (const Value& step : descriptions.get<List>()) steps.push_back(make_pre_tokenizer(step));
  return [steps](Letters letters, std::vector<Letters>& pieces) {
    const std::size_t given = letters.size();
    std::vector<Letters> current{std::move(letters)};
    for (const PreTokenizer& step : steps) {
      for (Letters& piece : std::exchange(current, {})) step(std::move(piece), current);
      std::size_t made = 0;
      for (const Letters& piece : current) made += piece.size();
      check_growth(given, made);
    }
    for (Letters& piece : current) append(pieces, piece);
  };
}

}  // namespace

PreTokenizer make_pre_tokenizer(const Value& description) {
  if (description.is_null()) return sequence(List{});
  const std::string type = setting(description, "type", "");
  if (type == "Sequence") return sequence(description["pretokenizers"]);
  if (type == "BertPreTokenizer") return split_at_spaces(true);
  if (type == "WhitespaceSplit") return split_at_spaces(false);
  if (type == "Metaspace") return metaspace(description);
  if (type == "ByteLevel") return byte_level(description);
  if (type == "Split") {
    const std::string behaviour = setting(description, "behavior", "");
    if (behaviour != "Isolated") unsupported("Split behavior", behaviour);
    return isolate(pattern_of(description));
  }
  unsupported("pre-tokenizer", type);
}

}  // namespace octavo::tokenizer

#include "text/phrases.hpp"

#include <utf8proc.h>

#include <array>
#include <span>

#include "base/utf8.hpp"
#include "text/characters.hpp"

namespace octavo {
namespace {

struct Letter {
  char32_t code = 0;
  std::size_t begin = 0;  ///< Of the character that it stems from.
  std::size_t end = 0;
  bool starts_word = false;
  bool digit = false;
  bool may_join = false;  ///< It may continue the word before it, whatever lies between them.
  bool lower_case = false;
};

/// What is left of a character once it is decomposed and its case is folded.
std::span<const utf8proc_int32_t> fold(char32_t c, std::array<utf8proc_int32_t, 18>& parts) {
  const auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange)
      UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK |
      UTF8PROC_IGNORE);
  const utf8proc_ssize_t count = utf8proc_decompose_char(
      static_cast<utf8proc_int32_t>(c), parts.data(), std::ssize(parts), options, nullptr);
  return std::span(parts).first(count > 0 && count <= std::ssize(parts) ? count : 0);
}

char32_t look_alike(char32_t c) {
  if (c == '0') return 'o';
  return c == '1' || c == U'ł' ? 'l' : c;
}

std::vector<Letter> letters_of(std::string_view text) {
  std::vector<Letter> letters;
  std::array<utf8proc_int32_t, 18> parts{};
  bool parted = true;
  bool hyphen = false;
  bool new_line = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const char32_t c = next_code_point(text, at);
    if (is_mark(c) && !parted) letters.back().end = at;
    hyphen |= c == '-' || c == U'\u00AD' || c == U'\u2010';
    new_line |= c == '\n';
    for (const utf8proc_int32_t part : fold(c, parts)) {
      const auto code = static_cast<char32_t>(part);
      if (!is_alphanumeric(code)) {
        parted = true;
        continue;
      }
      const bool digit = code >= '0' && code <= '9';
      const Letter last = letters.empty() ? Letter() : letters.back();
      letters.push_back({look_alike(code), begin, at,
                         parted || is_unspaced(code) || is_unspaced(last.code), digit,
                         (hyphen && new_line) || (digit && last.digit), is_lower_case(c)});
      parted = hyphen = new_line = false;
    }
  }
  return letters;
}

std::uint64_t edge(std::uint64_t node, char32_t code) { return node << 32U | code; }

}  // namespace

std::size_t Phrases::add(std::string_view phrase) {
  std::uint32_t node = 0;
  for (const Letter& letter : letters_of(phrase)) {
    const auto [next, is_new] = edges_.try_emplace(edge(node, letter.code), nodes_.size());
    if (is_new) nodes_.emplace_back();
    node = next->second;
    nodes_[node].starts_word |= letter.starts_word;
  }
  if (nodes_[node].phrase == kNone) nodes_[node].phrase = count_++;
  return nodes_[node].phrase;
}

std::vector<Phrases::Match> Phrases::find(std::string_view text) const {
  if (edges_.empty()) return {};
  const std::vector<Letter> letters = letters_of(text);
  std::vector<Match> matches;
  for (std::size_t first = 0; first < letters.size(); ++first) {
    if (!letters[first].starts_word) continue;
    std::uint32_t node = 0;
    for (std::size_t i = first; i < letters.size(); ++i) {
      const auto next = edges_.find(edge(node, letters[i].code));
      if (next == edges_.end()) break;
      node = next->second;
      if (letters[i].starts_word && !nodes_[node].starts_word && !letters[i].may_join) break;
      const bool ends_word = i + 1 == letters.size() || letters[i + 1].starts_word;
      if (!ends_word || nodes_[node].phrase == kNone) continue;
      matches.push_back(
          {letters[first].begin, letters[i].end, nodes_[node].phrase, letters[first].lower_case});
    }
  }
  return matches;
}

}  // namespace octavo

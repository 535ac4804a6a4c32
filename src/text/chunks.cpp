#include "text/chunks.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "text/characters.hpp"
#include "text/tokenizer/letters.hpp"

namespace octavo {
namespace {

using tokenizer::Spelling;

enum Strength : std::uint8_t { kGrapheme = 1, kWord, kSentence };

/// The strength of the boundary before each letter, and of the end. Words and sentences follow
/// UAX #29, with general categories in place of its own classes.
std::vector<std::size_t> boundaries(const tokenizer::Letters& letters, const Spelling& text) {
  static const Regex word(R"((?x)
    (?: (?![\p{Han}\p{Hiragana}]) [\p{L}\p{Nd}\p{Pc}\p{M}]++
      | (?<=[\p{L}\p{M}]) [.:'’·] (?=\p{L})
      | (?<=\p{Nd}) [.,;'’] (?=\p{Nd}) )++
    | \ ++ | (?s:.))");
  static const Regex sentence_end(R"((?x)
    (?: (?!\.) \p{STerm}
      | \. (?! \p{Nd} | (?<=[\p{L&}\p{M}]\.) \p{Lu} | [^\p{L}\p{STerm}\v]*+ \p{Ll} ) )
    ["'\p{Ps}\p{Pe}\p{Pi}\p{Pf}]*+ \h*+ (?! [-,:;–—、，：；\p{STerm}] ))");
  static const Regex line_breaks(R"([\r\n]++)");

  std::vector<std::size_t> strengths(letters.size() + 1);
  for (std::size_t at = 0; at < letters.size(); strengths[at] = kGrapheme)
    at = grapheme_end(letters, at);
  for (const auto& match : text.find_all(word)) {
    if (strengths[match.end] == kGrapheme) strengths[match.end] = kWord;
  }
  for (const auto& match : text.find_all(sentence_end)) strengths[match.end] = kSentence;
  for (const auto& [begin, end] : text.find_all(line_breaks)) {
    const auto lines = std::count_if(&strengths[begin] + 1, &strengths[end] + 1, std::identity());
    strengths[begin] = strengths[end] = kSentence + lines;
  }
  strengths.back() = std::numeric_limits<std::size_t>::max();
  return strengths;
}

}  // namespace

std::vector<std::string> cut_chunks(std::string_view text, std::size_t size, std::size_t overlap) {
  const tokenizer::Letters letters = tokenizer::letters_of(text);
  const Spelling spelling(letters);
  const std::size_t length = letters.size();
  const std::vector<std::size_t> strengths = boundaries(letters, spelling);
  // Where each place leads, forwards and backwards, once any white space there is passed.
  std::vector<std::size_t> after_space(length + 1, length);
  std::vector<std::size_t> before_space(length + 1, 0);
  for (std::size_t i = 0, j = length - 1; i < length; ++i, --j) {
    before_space[i + 1] = is_white_space(letters[i].code) ? before_space[i] : i + 1;
    after_space[j] = is_white_space(letters[j].code) ? after_space[j + 1] : j;
  }

  std::vector<std::string> chunks;
  for (std::size_t begin = 0, covered = 0; after_space[begin] < length;) {
    const std::size_t first = after_space[begin];
    const std::size_t reach = after_space[std::min(length, first + size)];
    std::size_t end = begin + 1;
    for (std::size_t at = end; at <= reach; ++at) {
      if (strengths[at] >= strengths[end]) end = at;
    }
    const std::size_t last = before_space[end];
    if (last > std::max(first, covered)) {
      chunks.emplace_back(spelling.slice(first, last));
      covered = last;
    }
    const auto may_restart = [&](std::size_t at) {
      return overlap > 0 && strengths[at] >= strengths[end] && after_space[at] + overlap >= last;
    };
    ++begin;
    while (begin < end && !may_restart(begin)) ++begin;
  }
  return chunks;
}

}  // namespace octavo

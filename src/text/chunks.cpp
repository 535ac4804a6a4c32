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

// Words and sentences follow UAX #29, with the properties that PCRE2 has in place of its classes.
// Marks and format characters belong to whatever they follow.

const Regex& word_pattern() {
  static const Regex pattern(R"((?x)
    (?(DEFINE) (?<marks> \pM*+ (?: (?!\x{200B}) \p{Cf} \pM*+ )*+ ) )
    (?: (?: [^\P{Alphabetic}\p{sc=Han}\p{sc=Hiragana}]++
          | [\p{Nd}\p{Pc}\x{66B}\x{202F}]++
          | (?<=[\pL\pM\p{Cf}]) [.:'‘’·․．：״] (?= (?&marks) \pL )
          | (?<=\p{Nd}) [.,;'‘’․．，；،٬] (?= (?&marks) \p{Nd} )
          | (?<=\p{Hebrew}) (?: ' | " (?=\p{Hebrew}) )
          | ׳
        ) (?&marks) )++
    | (?: \ ++ | (?s:.) ) (?&marks))");
  return pattern;
}

/// From a sentence's closing punctuation to the start of the next.
const Regex& sentence_end_pattern() {
  static const Regex pattern(R"((?x)
    (?: (?![.․﹒．]) \p{STerm}
      | [.․﹒．] (?! [\pM\p{Cf}]*+ \p{Nd}
                  | (?<=[\p{Cased}\pM].) [\pM\p{Cf}]*+ \p{Upper}
                  | [^\p{Alphabetic}\p{STerm}․\r\n\x85\p{Zl}\p{Zp}]*+ \p{Lower} ) )
    ["'\p{Ps}\p{Pe}\p{Pi}\p{Pf}\pM\p{Cf}]*+ [\h\f\x0B\pM\p{Cf}]*+
    (?! [-,:;–—،、，－：；\p{STerm}․\x85\p{Zl}\p{Zp}] )
    | [\x85\p{Zl}\p{Zp}])");
  return pattern;
}

/// The strength of the boundary before each letter, and of the end.
std::vector<std::size_t> boundaries(const tokenizer::Letters& letters, const Spelling& text,
                                    const std::vector<Regex::Match>& sentence_ends) {
  static const Regex line_breaks(R"([\r\n]++)");

  std::vector<std::size_t> strengths(letters.size() + 1);
  for (std::size_t at = 0; at < letters.size(); strengths[at] = kGrapheme)
    at = grapheme_end(letters, at);
  for (const auto& match : text.find_all(word_pattern())) {
    if (strengths[match.end] == kGrapheme) strengths[match.end] = kWord;
  }
  for (const auto& match : sentence_ends) strengths[match.end] = kSentence;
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
  const std::vector<Regex::Match> sentence_ends = spelling.find_all(sentence_end_pattern());
  std::vector<std::size_t> strengths = boundaries(letters, spelling, sentence_ends);
  // Where each place leads, forwards and backwards, once any white space there is passed.
  std::vector<std::size_t> after_space(length + 1, length);
  std::vector<std::size_t> before_space(length + 1, 0);
  for (std::size_t i = 0, j = length - 1; i < length; ++i, --j) {
    before_space[i + 1] = is_white_space(letters[i].code) ? before_space[i] : i + 1;
    after_space[j] = is_white_space(letters[j].code) ? after_space[j + 1] : j;
  }

  // What is left after a cut counts as a new text. So a sentence whose full stop is already gone
  // does not end, and punctuation from within a word stands alone: the stop of "U.S" even
  // ends a sentence.
  const auto start_afresh = [&](std::size_t begin) {
    const auto next = std::ranges::upper_bound(sentence_ends, begin, {}, &Regex::Match::end);
    if (next != sentence_ends.end() && next->begin < begin && strengths[next->end] == kSentence) {
      strengths[next->end] = kWord;
    }
    const char32_t code = letters[begin].code;
    if (is_punctuation(code) && code != '_' && strengths[begin + 1] == kGrapheme) {
      strengths[begin + 1] = kWord;
    }
    static const Regex stop_and_capital(R"(\.\p{Upper})");
    if (code == '.' && begin + 2 <= length &&
        !stop_and_capital.find_all(spelling.slice(begin, begin + 2)).empty()) {
      strengths[begin + 1] = kSentence;
    }
  };

  std::vector<std::string> chunks;
  for (std::size_t begin = 0, covered = 0; after_space[begin] < length;) {
    start_afresh(begin);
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

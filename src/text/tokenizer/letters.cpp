#include "text/tokenizer/letters.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/utf8.hpp"

namespace octavo::tokenizer {

Letters letters_of(std::string_view text) {
  Letters letters;
  letters.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const auto begin = static_cast<int>(at);
    const char32_t code = next_code_point(text, at);
    letters.push_back({code, begin, static_cast<int>(at)});
  }
  return letters;
}

std::size_t grapheme_end(const Letters& letters, std::size_t at) {
  utf8proc_int32_t state = 0;
  const auto code = [&](std::size_t i) { return static_cast<utf8proc_int32_t>(letters[i].code); };
  for (++at; at < letters.size(); ++at) {
    if (utf8proc_grapheme_break_stateful(code(at - 1), code(at), &state)) break;
  }
  return at;
}

Spelling::Spelling(std::span<const Letter> letters) {
  starts_.reserve(letters.size() + 1);
  starts_.push_back(0);
  for (const Letter& letter : letters) {
    append_utf8(text_, letter.code);
    starts_.push_back(text_.size());
  }
}

std::vector<Regex::Match> Spelling::find_all(const Regex& regex) const {
  const auto letter_at = [&](std::size_t byte) -> std::size_t {
    return std::ranges::lower_bound(starts_, byte) - starts_.begin();
  };
  std::vector<Regex::Match> matches = regex.find_all(text_);
  for (Regex::Match& match : matches) match = {letter_at(match.begin), letter_at(match.end)};
  return matches;
}

Letters edited(std::span<const Letter> letters, std::span<const Edit> edits) {
  Letters result;
  result.reserve(edits.size());
  std::size_t used = 0;
  for (const Edit& edit : edits) {
    result.push_back(letters[edit.uses == 0 && used > 0 ? used - 1 : used].as(edit.code));
    used += edit.uses;
  }
  return result;
}

Regex pattern_of(const Value& step) {
  const Value pattern = step["pattern"];
  return pattern["Regex"].is_null() ? Regex::literal(setting(pattern, "String", ""))
                                    : Regex(setting(pattern, "Regex", ""));
}

void check_growth(std::size_t given, std::size_t made) {
  constexpr std::size_t kMostGrowth = 64;  // NFKD makes up to 18 letters of one.
  if (made / kMostGrowth > given) {
    fail("The tokenizer's steps make the text over {} times as long. Choose another model.",
         kMostGrowth);
  }
}

void unsupported(std::string_view role, std::string_view name) {
  fail("The tokenizer uses the {} \"{}\", which Octavo does not implement. Choose another model.",
       role, name);
}

}  // namespace octavo::tokenizer

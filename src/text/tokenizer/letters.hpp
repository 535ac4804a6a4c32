/// Text that remembers where each character came from, however it is rewritten.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/row.hpp"
#include "text/regex.hpp"

namespace octavo::tokenizer {

struct Letter {
  char32_t code = 0;
  int begin = 0;  ///< Bytes of the original text.
  int end = 0;

  /// Another character from the same place.
  Letter as(char32_t other) const { return {other, begin, end}; }
};
using Letters = std::vector<Letter>;

Letters letters_of(std::string_view text);
/// Where the grapheme cluster that starts `at` ends.
std::size_t grapheme_end(const Letters& letters, std::size_t at);

/// Letters as UTF-8.
class Spelling {
 public:
  explicit Spelling(std::span<const Letter> letters);

  const std::string& text() const { return text_; }
  /// The letters from `first` up to `last`.
  std::string_view slice(std::size_t first, std::size_t last) const {
    return std::string_view(text_).substr(starts_[first], starts_[last] - starts_[first]);
  }
  /// The matches of `regex`, counted in letters.
  std::vector<Regex::Match> find_all(const Regex& regex) const;

 private:
  std::string text_;
  std::vector<std::size_t> starts_;
};

/// A character of rewritten text, and how many of the old characters it uses up. One that uses
/// none comes from the same place as the last that was used. This is how `tokenizers` aligns.
struct Edit {
  char32_t code = 0;
  int uses = 1;
};
Letters edited(std::span<const Letter> letters, std::span<const Edit> edits);

/// The `pattern` of a Replace or Split step.
Regex pattern_of(const Value& step);

/// Throws the Error for a part of a tokenizer.json that is not implemented.
[[noreturn]] void unsupported(std::string_view role, std::string_view name);

/// Throws Error if steps have made far more letters than they were given, as a chain that doubles
/// them would.
void check_growth(std::size_t given, std::size_t made);

}  // namespace octavo::tokenizer

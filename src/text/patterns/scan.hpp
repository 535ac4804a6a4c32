/// What the families of patterns share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/patterns/patterns.hpp"
#include "text/regex.hpp"

namespace octavo::patterns {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string::npos; }
/// The digit that OCR mistakes for `c`, or else `c`.
char as_digit(char c);

/// A text as the patterns see it, and what they have found. Offsets count bytes of `text`.
struct Scan {
  Scan(std::string_view source, const PatternOptions& given);

  /// Whether that byte belongs to a letter or digit, of a script that spaces its words.
  bool in_word(std::size_t at) const { return at < word_bytes.size() && word_bytes[at]; }
  /// A space beyond either end.
  char at(std::size_t index) const { return index < text.size() ? text[index] : ' '; }
  /// Keeps a candidate, at a lower score if it needed edits or a `reading` other than `text`.
  void add(Candidate candidate, std::string_view reading);
  /// Keeps each match of `pattern`.
  void add_all(const Regex& pattern, const char* label, double score, std::string_view reading);
  /// `text`, and `repaired` if that differs.
  std::vector<std::string_view> readings() const;

  const PatternOptions& options;
  /// Dashes and digits are ASCII. Each stretch of white space is one byte: a line break if it holds
  /// one, a tab if it is wide, and otherwise a space.
  std::string text;
  std::string repaired;             ///< `text`, with digits for the look-alikes in numbers.
  std::vector<std::size_t> origin;  ///< For each byte and for the end, its place in the source.
  std::vector<bool> word_bytes;
  std::vector<Candidate> found;
};

bool is_date(int year, int month, int day);

void find_numbers(Scan& scan);
void find_ibans(Scan& scan);
void find_dates(Scan& scan);
void find_countries(Scan& scan);
/// E-mail, web and postal addresses, and numbers that the words before them identify.
void find_shapes(Scan& scan, const std::vector<std::string>& labels);

}  // namespace octavo::patterns

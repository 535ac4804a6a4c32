#include "text/plausibility.hpp"

#include <string_view>

#include "base/utf8.hpp"
#include "text/characters.hpp"

namespace octavo {
namespace {

constexpr std::string_view kVowels = "aeiouyAEIOUY";
/// These make half or more of a text in any language that is written in Latin letters, and about
/// a third of one whose letters have been exchanged.
constexpr std::string_view kCommonLetters = "aeinorst";
constexpr double kLeastCommonShare = 0.42;
constexpr std::size_t kTellingLetters = 30;
/// What words, numbers and addresses are written with.
constexpr std::string_view kUsualMarks = ".,:;'\"()-/_@%$!?*";
/// An ideograph is square, and a Latin letter that is passed off as one is about half as wide.
constexpr double kNarrowestIdeograph = 0.58;

struct Letters {
  int all = 0;
  int latin = 0;  ///< ASCII.
  int vowels = 0;
  int common = 0;
  int digits = 0;
  int all_marks = 0;  ///< ASCII.
  int rare_marks = 0;
  int accented = 0;
  int ideographs = 0;
};

Letters letters_of(std::string_view text) {
  Letters count;
  for (std::size_t at = 0; at < text.size(); ++count.all) {
    const char32_t code =
        static_cast<unsigned char>(text[at]) < 0x80 ? text[at++] : next_code_point(text, at);
    const auto ascii = static_cast<char>(code);
    if (code >= 0x80) {
      count.accented += code <= 0xFF ? 1 : 0;
      count.ideographs += is_ideograph(code) ? 1 : 0;
    } else if ((ascii | 0x20) >= 'a' && (ascii | 0x20) <= 'z') {
      ++count.latin;
      count.common +=
          kCommonLetters.find(static_cast<char>(ascii | 0x20)) != std::string_view::npos ? 1 : 0;
      count.vowels += kVowels.find(ascii) != std::string_view::npos ? 1 : 0;
    } else if (ascii >= '0' && ascii <= '9') {
      ++count.digits;
    } else {
      count.rare_marks += kUsualMarks.find(ascii) == std::string_view::npos ? 1 : 0;
      ++count.all_marks;
    }
  }
  return count;
}

/// A rule or a row of dots.
bool is_one_character(std::string_view text) {
  return text.find_first_not_of(text[0]) == std::string_view::npos;
}

}  // namespace

void Plausibility::add(const Box& word) {
  const Letters count = letters_of(word.text);
  if (count.all < 3 || is_one_character(word.text)) return;
  letters += count.latin;
  common_letters += count.common;
  const int foreign = count.all - count.latin - count.digits - count.accented - count.all_marks;
  const bool is_odd =
      (count.ideographs == count.all &&
       word.width < kNarrowestIdeograph * count.all * word.height) ||
      // Cyrillic or Greek, read as Latin-1.
      (count.accented >= 3 && count.accented > 2 * count.latin) ||
      (count.rare_marks >= 2 && 3 * count.rare_marks >= count.all) ||
      // Glyph numbers, which start among ASCII's punctuation.
      (count.all >= 4 && count.rare_marks >= 1 && 3 * count.all_marks >= 2 * count.all) ||
      // Letters that are shifted along the alphabet lose their vowels.
      (count.latin >= 4 && count.accented == 0 && 6 * count.vowels < count.latin);
  if (is_odd) {
    ++odd;
  } else if (count.latin + count.accented >= 3 || foreign >= 3) {
    ++sound;
  }
}

Plausibility& Plausibility::operator+=(const Plausibility& other) {
  sound += other.sound;
  odd += other.odd;
  letters += other.letters;
  common_letters += other.common_letters;
  return *this;
}

bool Plausibility::doubtful() const {
  const double common_share = static_cast<double>(common_letters) / static_cast<double>(letters);
  return odd > sound || (letters >= kTellingLetters && common_share < kLeastCommonShare);
}

}  // namespace octavo

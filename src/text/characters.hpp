/// Classes of Unicode characters.
#pragma once

namespace octavo {

/// Unicode's White_Space.
bool is_white_space(char32_t c);
/// Unicode's punctuation, and ASCII's, which includes symbols such as $ and +.
bool is_punctuation(char32_t c);
/// A letter or a number, of any script.
bool is_alphanumeric(char32_t c);
bool is_lower_case(char32_t c);
/// A combining mark: it belongs to the character before it.
bool is_mark(char32_t c);
/// A CJK ideograph, by the ranges that BERT was trained with.
bool is_ideograph(char32_t c);
/// A character of a script that is written without spaces between words.
bool is_unspaced(char32_t c);
/// A code that means whatever a font chooses.
inline bool is_private(char32_t c) { return (c >= 0xE000 && c <= 0xF8FF) || c >= 0xF0000; }

}  // namespace octavo

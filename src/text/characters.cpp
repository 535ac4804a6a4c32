#include "text/characters.hpp"

#include <utf8proc.h>

namespace octavo {
namespace {

bool within(char32_t c, char32_t first, char32_t last) { return c >= first && c <= last; }

bool in_categories(char32_t c, utf8proc_category_t first, utf8proc_category_t last) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return category >= first && category <= last;
}

}  // namespace

bool is_white_space(char32_t c) {
  return within(c, '\t', '\r') || c == 0x85 ||
         in_categories(c, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

bool is_punctuation(char32_t c) {
  return in_categories(c, UTF8PROC_CATEGORY_PC,
                       c < 0x80 ? UTF8PROC_CATEGORY_SO : UTF8PROC_CATEGORY_PO);
}

bool is_alphanumeric(char32_t c) {
  return in_categories(c, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO) ||
         in_categories(c, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}

bool is_lower_case(char32_t c) {
  return in_categories(c, UTF8PROC_CATEGORY_LL, UTF8PROC_CATEGORY_LL);
}

bool is_mark(char32_t c) { return in_categories(c, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME); }

bool is_ideograph(char32_t c) {
  return within(c, 0x3400, 0x4DBF) || within(c, 0x4E00, 0x9FFF) || within(c, 0xF900, 0xFAFF) ||
         within(c, 0x20000, 0x2A6DF) || within(c, 0x2A700, 0x2B81F) ||
         within(c, 0x2B920, 0x2CEAF) || within(c, 0x2F800, 0x2FA1F);
}

bool is_unspaced(char32_t c) {
  return is_ideograph(c) || within(c, 0x0E00, 0x109F) /* Thai, Lao, Tibetan, Myanmar */ ||
         within(c, 0x1780, 0x17FF) /* Khmer */ || within(c, 0x3040, 0x30FF) /* Kana */;
}

}  // namespace octavo

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pdf/page.hpp"

namespace octavo::pdf {

/// The words that lie on the page, from the places of their glyphs. Within `combs`, only a written
/// space ends a word.
std::vector<PdfWord> read_words(const Page& page, std::span<const Bounds> combs = {});

// PDFium gives UTF-16 units, and whatever numbers a font's table holds.

bool is_space(char32_t code);
std::optional<char32_t> surrogate_pair(char32_t high, char32_t low);
/// `code`, or U+FFFD if it is a control code or no character.
char32_t printable(char32_t code);

}  // namespace octavo::pdf

#pragma once

#include <span>
#include <vector>

#include "pdf/page.hpp"

namespace octavo::pdf {

/// The words that lie on the page, from the places of their glyphs. Within `combs`, only a written
/// space ends a word.
std::vector<PdfWord> read_words(const Page& page, std::span<const Bounds> combs = {});

}  // namespace octavo::pdf

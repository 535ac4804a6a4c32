#pragma once

#include <vector>

#include "pdf/glyphs.hpp"

namespace octavo::pdf {

/// Rebuilds each line that has right-to-left letters from where its glyphs lie. PDFium's own
/// reordering swaps the letters of ligatures, and strands Latin words and the spaces beside them.
void put_in_logical_order(std::vector<Glyph>& glyphs);

}  // namespace octavo::pdf

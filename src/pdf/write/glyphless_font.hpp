#pragma once

#include <string>

namespace octavo::pdf {

/// In thousandths of an em. A word's box is one em high, and its baseline lies at the ascent.
inline constexpr int kGlyphWidth = 500;
inline constexpr int kAscent = 800;
inline constexpr int kDescent = kAscent - 1000;

/// A TrueType font whose glyph 1 has those measures and draws nothing.
std::string glyphless_font();

}  // namespace octavo::pdf

#pragma once

#include <optional>
#include <vector>

#include "pdf/page.hpp"

namespace octavo::pdf {

/// In heights of the text: words further apart are in different columns or cells.
inline constexpr double kMaxGapInRun = 1.5;

/// What all the glyphs of a text object share.
struct Style {
  Point along{1, 0};  ///< The baseline's direction on the page, of length 1.
  double em = 0;
  bool flipped = false;  ///< Mirror writing: the glyphs hang below the baseline.
  bool invisible = false;

  Point down() const { return {-along.y, along.x}; }
  /// Glyphs are measured along and below the baseline, so that each is an upright rectangle.
  Point measure(Point p) const { return {dot(p, along), dot(p, down())}; }
  Point on_page(Point p) const { return along * p.x + down() * p.y; }
  bool level() const { return std::abs(along.x * along.y) < 1e-3; }
};

/// One character. The several characters of a ligature share an extent.
struct Glyph {
  char32_t code = ' ';    ///< All white space is a plain space.
  bool inferred = false;  ///< A space that PDFium added, which has no extent.
  bool unmapped = false;
  bool joins = false;  ///< A space between words of one run, however far apart they start.
  Bounds extent;       ///< As `style` measures it.
  Style style;
};

/// In PDFium's order, which is mostly that of drawing.
std::vector<Glyph> read_glyphs(const Page& page);

/// Whether `next` is on the line of `last`, at most `max_gap` heights to either side of it.
bool follows(const Bounds& last, const Bounds& next, double max_gap);

// PDFium gives UTF-16 units, and whatever numbers a font's table holds.

bool is_space(char32_t code);
std::optional<char32_t> surrogate_pair(char32_t high, char32_t low);
/// `code`, or U+FFFD if it is a control code or no character.
char32_t printable(char32_t code);

}  // namespace octavo::pdf

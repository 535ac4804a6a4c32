#include "pdf/words.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/utf8.hpp"
#include "pdf/glyphs.hpp"
#include "pdf/right_to_left.hpp"

namespace octavo::pdf {
namespace {

// In heights of the text.
constexpr double kMaxGapInWord = 0.6;

/// Whether `next` is the glyph below `last` in a column.
bool descends(const Bounds& last, const Bounds& next) {
  const auto sideways = [](const Bounds& b) { return Bounds{b.top, b.left, b.bottom, b.right}; };
  return next.top > last.top + last.height() / 2 &&
         follows(sideways(last), sideways(next), kMaxGapInWord);
}

/// Whether `small` is a raised digit beside `large`: a footnote's mark or a power, and not more of
/// the word or number.
bool is_raised_digit(const Glyph& small, const Glyph& large) {
  return small.code >= '0' && small.code <= '9' && small.style.em < 0.85 * large.style.em &&
         small.extent.bottom < large.extent.bottom - 0.25 * large.style.em;
}

/// The scripts that are written in columns.
bool is_east_asian(char32_t code) {
  return (code >= 0x2E80 && code <= 0xD7FF) || (code >= 0xF900 && code <= 0xFAFF) ||
         (code >= 0xFE10 && code <= 0xFE4F) || (code >= 0xFF00 && code <= 0xFFEF) ||
         code >= 0x20000;
}

/// Gathers glyphs into words. PDFium infers most spaces; this also goes by where glyphs are.
class WordBuilder {
 public:
  WordBuilder(const Bounds& page, std::span<const Bounds> combs) : page_(page), combs_(combs) {}

  void space(const Glyph& glyph) {
    joined_ = glyph.joins && (joined_ || gap_ == Gap::none);
    gap_ = std::max(gap_, glyph.inferred ? Gap::inferred : Gap::written);
  }

  void add(const Glyph& glyph) {
    const Bounds& extent = glyph.extent;
    const Style& style = glyph.style;
    const Point centre =
        style.on_page({(extent.left + extent.right) / 2, (extent.top + extent.bottom) / 2});
    if (!page_.holds(centre)) return space({});

    const bool alike = word_.glyphs > 0 && dot(style.along, style_.along) > 0.999 &&
                       style.invisible == style_.invisible;
    // A glyph on a slightly different slope is measured again in the word's own frame.
    const Bounds cell = !alike || style.along == style_.along ? extent : remeasured(extent, style);
    const Bounds* comb = comb_at(centre);
    const bool in_column = alike && gap_ != Gap::written && (vertical_ || word_.glyphs == 1) &&
                           (vertical_ || is_east_asian(glyph.code)) && descends(last_, cell);
    const bool in_line = alike && !vertical_ &&
                         (comb != nullptr && comb == comb_
                              ? gap_ != Gap::written
                              : gap_ == Gap::none && follows(extent_, cell, kMaxGapInWord));
    if (in_column || in_line) {
      vertical_ = in_column;
      extent_ = extent_.united(cell);
      last_ = cell;
    } else {
      const bool same_run =
          joined_ || (alike && !vertical_ && follows(extent_, cell, kMaxGapInRun));
      finish_word();
      word_ = {.invisible = style.invisible, .starts_run = !same_run};
      style_ = style;
      extent_ = last_ = extent;
      vertical_ = false;
    }
    append_utf8(word_.text, glyph.code);
    ++word_.glyphs;
    word_.unmapped += glyph.unmapped ? 1 : 0;
    gap_ = Gap::none;
    joined_ = false;
    comb_ = comb;
  }

  std::vector<PdfWord> finish() && {
    finish_word();
    return std::move(words_);
  }

 private:
  enum class Gap : std::uint8_t { none, inferred, written };

  Bounds remeasured(const Bounds& extent, const Style& style) const {
    Quad quad = extent.corners();
    for (Point& corner : quad) corner = style_.measure(style.on_page(corner));
    return bounds_of(quad);
  }

  const Bounds* comb_at(Point p) const {
    for (const Bounds& comb : combs_) {
      if (comb.holds(p)) return &comb;
    }
    return nullptr;
  }

  void finish_word() {
    if (word_.glyphs == 0) return;
    word_.quad = extent_.corners();
    if (vertical_) std::ranges::rotate(word_.quad, word_.quad.begin() + 1);
    for (Point& corner : word_.quad) corner = style_.on_page(corner);
    words_.push_back(std::move(word_));
  }

  Bounds page_;
  std::span<const Bounds> combs_;
  std::vector<PdfWord> words_;
  PdfWord word_;
  Style style_;
  Bounds extent_;
  Bounds last_;
  const Bounds* comb_ = nullptr;
  bool vertical_ = false;
  bool joined_ = false;
  Gap gap_ = Gap::none;
};

}  // namespace

std::vector<PdfWord> read_words(const Page& page, std::span<const Bounds> combs) {
  std::vector<Glyph> glyphs = read_glyphs(page);
  put_in_logical_order(glyphs);
  WordBuilder builder(page.bounds(), combs);
  for (const Glyph* last = glyphs.data(); const Glyph& glyph : glyphs) {
    if (is_raised_digit(glyph, *last) || is_raised_digit(*last, glyph)) builder.space({});
    last = &glyph;
    if (glyph.code == ' ') {
      builder.space(glyph);
    } else {
      builder.add(glyph);
    }
  }
  return std::move(builder).finish();
}

}  // namespace octavo::pdf

#include "pdf/words.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "text/characters.hpp"

namespace octavo::pdf {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

// In ems. Some fonts claim several ems of ascent, to make room for their tallest symbol.
constexpr double kMaxAscent = 0.95;
constexpr double kMaxDescent = 0.3;

// In heights of the text.
constexpr double kMaxGapInWord = 0.6;
constexpr double kMaxGapInRun = 1.5;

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

class GlyphReader {
 public:
  explicit GlyphReader(const Page& page)
      : api_(page.api()),
        frame_(page.frame()),
        text_(api_.FPDFText_LoadPage(page.handle()), api_.FPDFText_ClosePage),
        matrix_(api_),
        loose_(api_),
        numbers_(api_) {
    if (text_ == 0) fail("The page's text is damaged.");
  }

  Address text() const { return text_; }
  const Style& style() const { return style_; }

  /// Takes up the style of glyph `index`.
  void enter(int index) {
    const Address object = api_.FPDFText_GetTextObject(text_, index);
    if (object == 0 || object == std::exchange(object_, object)) return;
    api_.FPDFText_GetMatrix(text_, index, matrix_.at());
    const double size = api_.FPDFText_GetFontSize(text_, index);
    const Affine m = matrix_.affine().then(frame_);
    const Point x{m.a, m.b};
    const Point along = length(x) > 0 ? x * (std::copysign(1, size) / length(x)) : Point{1, 0};
    const double rise = -cross(along, {m.c, m.d}) * size;
    style_ = {along, std::abs(rise), rise < 0, is_invisible(api_, object)};
  }

  /// The glyph's advance by its font's height, and at least its ink.
  Bounds extent(int index) {
    api_.FPDFText_GetCharOrigin(text_, index, numbers_.at(4), numbers_.at(5));
    api_.FPDFText_GetCharBox(text_, index, numbers_.at(0), numbers_.at(1), numbers_.at(2),
                             numbers_.at(3));
    api_.FPDFText_GetLooseCharBox(text_, index, loose_.at());
    const auto [left, right, bottom, top, x, y] = numbers_.get();
    const Point origin = style_.measure(frame_(Point{x, y}));
    const Bounds loose = loose_.bounds();
    const double above = (style_.flipped ? kMaxDescent : kMaxAscent) * style_.em;
    const double below = (style_.flipped ? kMaxAscent : kMaxDescent) * style_.em;
    if (!style_.level()) return slanted(loose, origin, above, below);

    Bounds cell = measured({loose.left, loose.top}, {loose.right, loose.bottom});
    cell.top = std::clamp(cell.top, origin.y - above, origin.y + below);
    cell.bottom = std::clamp(cell.bottom, origin.y - above, origin.y + below);
    return cell.united(measured({left, top}, {right, bottom}));
  }

 private:
  Bounds measured(Point a, Point b) const {
    a = style_.measure(frame_(a));
    b = style_.measure(frame_(b));
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)};
  }

  /// PDFium gives only the upright bounds of a turned cell. They share its centre, which is half an
  /// advance from the origin, and their girth then tells its height.
  Bounds slanted(const Bounds& loose, Point origin, double above, double below) const {
    const Bounds upright = bounds_of(frame_(loose.corners()));
    const Point centre =
        style_.measure({(upright.left + upright.right) / 2, (upright.top + upright.bottom) / 2});
    const double half_width = std::abs(centre.x - origin.x);
    const double spread = std::abs(style_.along.x) + std::abs(style_.along.y);
    const double half_height =
        std::max(0.0, (upright.width() + upright.height()) / spread / 2 - half_width);
    Bounds cell{centre.x - half_width, centre.y - half_height, centre.x + half_width,
                centre.y + half_height};
    // A Type 3 font's size may say nothing of its glyphs'.
    if (cell.height() < 3 * style_.em) {
      cell.top = std::clamp(cell.top, origin.y - above, origin.y);
      cell.bottom = std::clamp(cell.bottom, origin.y, origin.y + below);
    }
    return cell;
  }

  const Pdfium& api_;
  Affine frame_;
  Handle text_;
  Address object_ = 0;
  Style style_;
  Matrix matrix_;
  Corners loose_;
  Numbers<double, 6> numbers_;
};

/// Whether `next` is on the line of `last`, at most `max_gap` heights to either side of it.
bool follows(const Bounds& last, const Bounds& next, double max_gap) {
  const double overlap = std::min(last.bottom, next.bottom) - std::max(last.top, next.top);
  const double gap = std::max(next.left - last.right, last.left - next.right);
  return overlap >= 0.3 * std::min(last.height(), next.height()) &&
         gap <= max_gap * std::max(last.height(), next.height());
}

/// Whether `next` is the glyph below `last` in a column.
bool descends(const Bounds& last, const Bounds& next) {
  const auto sideways = [](const Bounds& b) { return Bounds{b.top, b.left, b.bottom, b.right}; };
  return next.top > last.top + last.height() / 2 &&
         follows(sideways(last), sideways(next), kMaxGapInWord);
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

  void space(bool written) { gap_ = std::max(gap_, written ? Gap::written : Gap::inferred); }

  void add(char32_t code, bool unmapped, const Bounds& extent, const Style& style) {
    const Point centre =
        style.on_page({(extent.left + extent.right) / 2, (extent.top + extent.bottom) / 2});
    if (!Bounds{centre.x, centre.y, centre.x, centre.y}.meets(page_)) return space(true);

    const bool alike = word_.glyphs > 0 && dot(style.along, style_.along) > 0.999 &&
                       style.invisible == style_.invisible;
    // A glyph on a slightly different slope is measured again in the word's own frame.
    const Bounds cell = !alike || style.along == style_.along ? extent : remeasured(extent, style);
    const Bounds* comb = comb_at(centre);
    const bool in_column = alike && gap_ != Gap::written && (vertical_ || word_.glyphs == 1) &&
                           (vertical_ || is_east_asian(code)) && descends(last_, cell);
    const bool in_line = alike && !vertical_ &&
                         (comb != nullptr && comb == comb_
                              ? gap_ != Gap::written
                              : gap_ == Gap::none && follows(extent_, cell, kMaxGapInWord));
    if (in_column || in_line) {
      vertical_ = in_column;
      extent_ = extent_.united(cell);
      last_ = cell;
    } else {
      const bool same_run = alike && !vertical_ && follows(extent_, cell, kMaxGapInRun);
      finish_word();
      word_ = {.invisible = style.invisible, .starts_run = !same_run};
      style_ = style;
      extent_ = last_ = extent;
      vertical_ = false;
    }
    append_utf8(word_.text, code);
    ++word_.glyphs;
    word_.unmapped += unmapped ? 1 : 0;
    gap_ = Gap::none;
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
      if (comb.meets({p.x, p.y, p.x, p.y})) return &comb;
    }
    return nullptr;
  }

  void finish_word() {
    if (word_.glyphs == 0) return;
    word_.quad = extent_.corners();
    if (vertical_) std::rotate(word_.quad.begin(), word_.quad.begin() + 1, word_.quad.end());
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
  Gap gap_ = Gap::none;
};

}  // namespace

bool is_space(char32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200B) || code == 0x2028 || code == 0x2029 ||
         code == 0x202F || code == 0x205F || code == 0x3000 || code == 0xFEFF;
}

std::optional<char32_t> surrogate_pair(char32_t high, char32_t low) {
  if (high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10) return std::nullopt;
  return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

char32_t printable(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  const bool none =
      (code >= 0xD800 && code <= 0xDFFF) || (code & 0xFFFE) == 0xFFFE || code > 0x10FFFF;
  return control || none ? kReplacement : code;
}

std::vector<PdfWord> read_words(const Page& page, std::span<const Bounds> combs) {
  if (page.texts().empty()) return {};
  const Pdfium& api = page.api();
  GlyphReader glyphs(page);
  WordBuilder builder(page.bounds(), combs);
  const Address text = glyphs.text();
  const int count = api.FPDFText_CountChars(text);
  for (int i = 0; i < count; ++i) {
    const int index = i;
    char32_t code = api.FPDFText_GetUnicode(text, i);
    const bool guessed = api.FPDFText_HasUnicodeMapError(text, i) == 1;
    // Without a map, the code of a tab or a newline is that of some letter.
    if (is_space(code) && (!guessed || code == ' ')) {
      builder.space(api.FPDFText_IsGenerated(text, i) != 1);
      continue;
    }
    if (code >= 0xD800) {
      if (const auto pair = surrogate_pair(code, api.FPDFText_GetUnicode(text, i + 1))) {
        code = *pair;
        ++i;
      }
    }
    // PDFium replaces a hyphen that ends a line. A soft hyphen that is drawn is a hyphen.
    if (code == 0xAD || (code < ' ' && api.FPDFText_IsHyphen(text, index) == 1)) code = '-';
    code = printable(code);
    glyphs.enter(index);
    builder.add(code, guessed || code == kReplacement || is_private(code), glyphs.extent(index),
                glyphs.style());
  }
  return std::move(builder).finish();
}

}  // namespace octavo::pdf

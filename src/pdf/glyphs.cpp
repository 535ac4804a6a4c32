#include "pdf/glyphs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "text/characters.hpp"

namespace octavo::pdf {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

// In ems. Some fonts claim several ems of ascent, to make room for their tallest symbol.
constexpr double kMaxAscent = 0.95;
constexpr double kMaxDescent = 0.3;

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

}  // namespace

std::vector<Glyph> read_glyphs(const Page& page) {
  if (page.texts().empty()) return {};
  const Pdfium& api = page.api();
  GlyphReader reader(page);
  const Address text = reader.text();
  const int count = api.FPDFText_CountChars(text);
  std::vector<Glyph> glyphs;
  glyphs.reserve(std::max(count, 0));
  for (int i = 0; i < count; ++i) {
    const int index = i;
    char32_t code = api.FPDFText_GetUnicode(text, i);
    if (is_space(code) && api.FPDFText_IsGenerated(text, i) == 1) {
      glyphs.push_back({.inferred = true});
      continue;
    }
    if (code >= 0xD800) {
      if (const auto pair = surrogate_pair(code, api.FPDFText_GetUnicode(text, i + 1))) {
        code = *pair;
        ++i;
      }
    }
    // Without a map, the code of a tab or a newline is that of some letter.
    const bool guessed = api.FPDFText_HasUnicodeMapError(text, index) == 1;
    if (is_space(code) && !guessed) code = ' ';
    // PDFium replaces a hyphen that ends a line. A soft hyphen that is drawn is a hyphen.
    if (code == 0xAD || (code < ' ' && api.FPDFText_IsHyphen(text, index) == 1)) code = '-';
    code = printable(code);
    reader.enter(index);
    glyphs.push_back({.code = code,
                      .unmapped = guessed || code == kReplacement || is_private(code),
                      .extent = reader.extent(index),
                      .style = reader.style()});
  }
  return glyphs;
}

bool follows(const Bounds& last, const Bounds& next, double max_gap) {
  const double overlap = std::min(last.bottom, next.bottom) - std::max(last.top, next.top);
  const double gap = std::max(next.left - last.right, last.left - next.right);
  return overlap >= 0.3 * std::min(last.height(), next.height()) &&
         gap <= max_gap * std::max(last.height(), next.height());
}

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

}  // namespace octavo::pdf

#include "pdf/write/text_layer.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "geometry/box.hpp"
#include "pdf/write/content.hpp"
#include "pdf/write/glyphless_font.hpp"
#include "text/bidi.hpp"
#include "text/box_ranges.hpp"

namespace octavo::pdf {
namespace {

constexpr std::size_t kMostCharacters = 0xFFFF;
/// Readers break a word up if its baseline slopes. One whose ends would move by less than this
/// share of its height is therefore laid level.
constexpr double kNegligibleSlope = 0.12;

std::string utf16_hex(char32_t c) {
  const auto code = static_cast<unsigned>(c);
  if (code <= 0xFFFF) return fmt::format("{:04X}", code);
  return fmt::format("{:04X}{:04X}", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
}

/// The characters from left to right, which readers take a PDF's to be.
std::u32string as_drawn(std::string_view text) {
  std::u32string drawn;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_code_point(text, at);
    drawn += c < ' ' ? ' ' : c;
  }
  if (std::ranges::count(drawn, Way::right, way_of) > 0) to_visual_order(drawn, true, way_in_word);
  return drawn;
}

Rect levelled(Rect rect) {
  const double level = 90 * std::round(rect.angle / 90);
  if (std::abs(direction(rect.angle - level).y) * rect.width / 2 < kNegligibleSlope * rect.height) {
    rect.angle = level;
  }
  return rect;
}

/// The width to give `word`, so that a gap is left before `next`. Some readers pass over a space
/// character, and part words only where they lie 0.15 of their height apart.
double width_before(const Rect& word, const Rect& next) {
  constexpr double kLeastGap = 0.18;
  const Point offset = next.centre - word.centre;
  const double along = dot(offset, direction(word.angle));
  if (along <= 0 || std::abs(dot(offset, direction(word.angle + 90))) > word.height / 2) {
    return word.width;
  }
  const double room = along + (word.width - next.width) / 2 - kLeastGap * word.height;
  return std::clamp(room, word.width / 2, word.width);
}

/// From the layer's pixels to the page's own coordinates.
Affine to_page(QPDFPageObjectHelper page, const TextLayer& layer) {
  const Bounds area = shown_area(page);
  Object rotate = page.getAttribute("/Rotate", false);
  const int turns =
      rotate.isNumber() ? static_cast<int>(std::fmod(rotate.getNumericValue(), 360)) / 90 : 0;
  const Affine unturned = Affine::scaling(1 / layer.width, 1 / layer.height)
                              .then(Affine::translation({-0.5, -0.5}))
                              .then(Affine::rotation(-90.0 * turns));
  return unturned.then(Affine::scaling(area.width(), -area.height()))
      .then(Affine::translation({(area.left + area.right) / 2, (area.top + area.bottom) / 2}));
}

/// Adds the font to resources that are this page's alone, and returns its name there.
std::string add_font(QPDFPageObjectHelper page, const Object& font) {
  const auto own = [](Object dictionary) {
    return dictionary.isDictionary() ? dictionary.shallowCopy() : Object::newDictionary();
  };
  Object resources = own(page.getAttribute("/Resources", false));
  Object fonts = own(resources.getKey("/Font"));
  std::string name = "/OctavoText";
  while (fonts.hasKey(name)) name += '_';
  fonts.replaceKey(name, font);
  resources.replaceKey("/Font", fonts);
  page.getObjectHandle().replaceKey("/Resources", resources);
  return name;
}

}  // namespace

Object InvisibleFont::in(QPDF& document) {
  if (font_.isInitialized()) return font_;
  const std::string program = glyphless_font();
  Object file = document.newStream(program);
  file.getDict().replaceKey("/Length1", Object::newInteger(std::ssize(program)));
  const Object descriptor = document.makeIndirectObject(Object::parse(
      &document, fmt::format("<< /Type /FontDescriptor /FontName /OctavoGlyphless /Flags 5"
                             " /FontBBox [0 {0} {1} {2}] /ItalicAngle 0 /Ascent {2} /Descent {0}"
                             " /CapHeight {2} /StemV 80 /FontFile2 {3} >>",
                             kDescent, kGlyphWidth, kAscent, file.unparse())));
  font_ = document.makeIndirectObject(Object::parse(
      &document,
      fmt::format(
          "<< /Type /Font /Subtype /Type0 /BaseFont /OctavoGlyphless /Encoding /Identity-H"
          " /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2"
          " /BaseFont /OctavoGlyphless /DW {} /FontDescriptor {}"
          " /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>] >>",
          kGlyphWidth, Object(descriptor).unparse())));
  return font_;
}

std::string InvisibleFont::encode(std::u32string_view text) {
  std::string hex = "<";
  for (const char32_t c : text) {
    const auto [number, is_new] = numbers_.try_emplace(c, characters_.size() + 1);
    if (is_new) characters_ += c;
    if (number->second > kMostCharacters) {
      fail("The text has more than {} different characters. Split the file.", kMostCharacters);
    }
    hex += fmt::format("{:04X}", number->second);
  }
  return hex + ">";
}

void InvisibleFont::finish() {
  if (!font_.isInitialized()) return;
  constexpr std::size_t kBlock = 100;  // The most that a CMap allows.
  std::string map =
      "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
      "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
      "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
      "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n";
  std::string glyphs(2, '\0');
  for (std::size_t first = 0; first < characters_.size(); first += kBlock) {
    const std::size_t count = std::min(kBlock, characters_.size() - first);
    map += fmt::format("{} beginbfchar\n", count);
    for (std::size_t i = first; i < first + count; ++i) {
      map += fmt::format("<{:04X}> <{}>\n", i + 1, utf16_hex(characters_[i]));
      glyphs += {'\0', '\1'};
    }
    map += "endbfchar\n";
  }
  map += "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n";
  QPDF& document = font_.getQPDF();
  font_.replaceKey("/ToUnicode", document.newStream(map));
  font_.getKey("/DescendantFonts")
      .getArrayItem(0)
      .replaceKey("/CIDToGIDMap", document.newStream(glyphs));
}

void add_text_layer(const Object& page, const TextLayer& layer, InvisibleFont& font) {
  QPDFPageObjectHelper helper(page);
  QPDF& document = page.getQPDF();
  const Affine pixels = to_page(helper, layer);
  std::string content = fmt::format("q\nBT\n3 Tr\n{} 1 Tf\n", add_font(helper, font.in(document)));
  for (std::size_t i = 0; i < layer.words.size(); ++i) {
    const auto& [box, space_after] = layer.words[i];
    std::u32string text = as_drawn(trimmed(box.text));
    if (text.empty() || box.width <= 0 || box.height <= 0) continue;
    const Rect rect = levelled(rect_of(box));
    const double width = space_after && i + 1 < layer.words.size()
                             ? width_before(rect, rect_of(layer.words[i + 1].box))
                             : rect.width;
    const double stretch =
        width / rect.height * 1000 / kGlyphWidth / static_cast<double>(text.size());
    const Affine m = Affine{rect.height,
                            0,
                            0,
                            -rect.height,
                            -rect.width / 2,
                            rect.height * (kAscent / 1000.0 - 0.5)}
                         .then(rect.to_page())
                         .then(pixels);
    if (space_after) text += ' ';
    content += fmt::format("{:.3f} {:.3f} {:.3f} {:.3f} {:.2f} {:.2f} Tm {:.1f} Tz {} Tj\n", m.a,
                           m.b, m.c, m.d, m.e, m.f, 100 * stretch, font.encode(text));
  }
  helper.addPageContents(document.newStream(content + "ET\nQ\n"), true);
}

}  // namespace octavo::pdf

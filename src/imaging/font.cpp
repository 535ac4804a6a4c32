#include "imaging/font.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "embedded/label_font.hpp"
#include "text/bidi.hpp"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>
#pragma GCC diagnostic pop

namespace octavo {
namespace {

// In ems.
constexpr double kLineHeight = 1.2;
constexpr double kBaseline = 0.94;
constexpr double kMargin = 0.15;

/// stb_truetype trusts its file, so one that was cut short must not reach it.
stbtt_fontinfo open_face(std::string_view file) {
  const auto number = [&](std::size_t at, int bytes) {
    if (at + bytes > file.size()) fail("The font is cut short, or is not TrueType or OpenType.");
    std::uint32_t value = 0;
    for (const char byte : file.substr(at, bytes))
      value = value << 8 | static_cast<std::uint8_t>(byte);
    return static_cast<std::size_t>(value);
  };
  const std::size_t start = file.starts_with("ttcf") ? number(12, 4) : 0;
  for (std::size_t table = 0; table < number(start + 4, 2); ++table) {
    const std::size_t entry = start + 12 + 16 * table;
    number(number(entry + 8, 4) + number(entry + 12, 4), 0);
  }
  stbtt_fontinfo face{};
  const auto* data = reinterpret_cast<const unsigned char*>(file.data());
  if (stbtt_InitFont(&face, data, static_cast<int>(start)) == 0) {
    fail("The font is damaged, or is not TrueType or OpenType.");
  }
  return face;
}

/// The characters from left to right: each run of right-to-left words is reversed.
std::u32string visual_order(std::string_view text) {
  std::u32string line;
  for (std::size_t at = 0; at < text.size();) line += std::max(U' ', next_code_point(text, at));
  // A mark stays with its letter, even at the end of a run.
  to_visual_order(line, false,
                  [](char32_t c) { return way_of(c) == Way::mark ? Way::right : way_in_word(c); });
  return line;
}

struct Glyph {
  const stbtt_fontinfo* face;
  int index;
  float scale;
  float x;
};

void stamp(const Glyph& glyph, int baseline, Pixmap& line) {
  const float whole = std::floor(glyph.x);
  int width = 0;
  int height = 0;
  int left = 0;
  int top = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> ink(
      stbtt_GetGlyphBitmapSubpixel(glyph.face, glyph.scale, glyph.scale, glyph.x - whole, 0,
                                   glyph.index, &width, &height, &left, &top),
      std::free);
  if (!ink) return;
  left += static_cast<int>(whole);
  top += baseline;
  for (int y = std::max(0, top); y < std::min(line.height(), top + height); ++y) {
    for (int x = std::max(0, left); x < std::min(line.width(), left + width); ++x) {
      line.row(y)[x] = std::max(line.row(y)[x], ink.get()[(y - top) * width + x - left]);
    }
  }
}

}  // namespace

struct Font::Faces {
  Bytes file;
  std::vector<stbtt_fontinfo> list;
};

Font::Font(const Bytes& preferred) {
  auto faces = std::make_shared<Faces>();
  faces->file = preferred.load();
  if (faces->file.size() > 0) faces->list.push_back(open_face(faces->file.view()));
  faces->list.push_back(open_face(embedded::label_font().front().content));
  faces_ = std::move(faces);
}

Pixmap Font::render(std::string_view text, int size, int max_width) const {
  const auto pixels = [&](double ems) { return static_cast<int>(std::lround(ems * size)); };
  std::vector<Glyph> glyphs;
  auto x = static_cast<float>(pixels(kMargin));
  for (const char32_t character : visual_order(text)) {
    if (x >= static_cast<float>(max_width)) break;
    Glyph glyph{.x = x};
    for (const stbtt_fontinfo& face : faces_->list) {
      glyph.face = &face;
      glyph.index = stbtt_FindGlyphIndex(&face, static_cast<int>(character));
      if (glyph.index != 0) break;
    }
    glyph.scale = stbtt_ScaleForMappingEmToPixels(glyph.face, static_cast<float>(size));
    int advance = 0;
    stbtt_GetGlyphHMetrics(glyph.face, glyph.index, &advance, nullptr);
    x += static_cast<float>(advance) * glyph.scale;
    glyphs.push_back(glyph);
  }
  const int width = static_cast<int>(std::ceil(x)) + pixels(kMargin);
  Pixmap line({std::clamp(width, 1, max_width), pixels(kLineHeight)}, 1, 0);
  for (const Glyph& glyph : glyphs) stamp(glyph, pixels(kBaseline), line);
  return line;
}

}  // namespace octavo

#include "pdf/write/glyphless_font.hpp"

#include <cstdint>
#include <initializer_list>
#include <map>

namespace octavo::pdf {
namespace {

/// Big-endian, 16 bits each.
std::string words(std::initializer_list<std::int64_t> values) {
  std::string bytes;
  for (const std::int64_t value : values) {
    bytes += {static_cast<char>(value >> 8), static_cast<char>(value)};
  }
  return bytes;
}

std::string long_word(std::int64_t value) { return words({value >> 16, value}); }

std::uint32_t checksum(const std::string& bytes) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    sum += std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << (24 - i % 4 * 8);
  }
  return sum;
}

/// The tables that PDF requires of a font whose glyphs are chosen by number.
std::map<std::string, std::string> tables() {
  const std::string box = words({0, kDescent, kGlyphWidth, kAscent});
  // Readers select text by its glyphs' outlines, so there is one: a diagonal, which has no area.
  const std::string glyph =
      words({1}) + box + words({1, 0, 0x0101, 0, kGlyphWidth, kDescent, kAscent - kDescent});
  const auto zeros = [](std::size_t count) { return std::string(2 * count, '\0'); };
  return {
      {"glyf", glyph},
      {"head", words({1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 3, 1000}) + zeros(8) + box +
                   words({0, 1, 2, 0, 0})},
      {"hhea", words({1, 0, kAscent, kDescent, 0, kGlyphWidth, 0, 0, kGlyphWidth, 1}) + zeros(7) +
                   words({2})},
      {"hmtx", words({kGlyphWidth, 0, kGlyphWidth, 0})},
      {"loca", words({0, 0, std::ssize(glyph) / 2})},
      {"maxp", words({1, 0, 2, 2, 1, 0, 0, 1}) + zeros(8)},
  };
}

}  // namespace

std::string glyphless_font() {
  const std::map<std::string, std::string> all = tables();
  const std::int64_t count = std::ssize(all);
  std::string directory = words({1, 0, count, 64, 2, 16 * count - 64});
  std::string body;
  std::int64_t head = 0;
  for (const auto& [tag, table] : all) {
    const std::int64_t offset = 12 + 16 * count + std::ssize(body);
    if (tag == "head") head = offset;
    directory +=
        tag + long_word(checksum(table)) + long_word(offset) + long_word(std::ssize(table));
    body += table + std::string((4 - table.size() % 4) % 4, '\0');
  }
  std::string font = directory + body;
  return font.replace(head + 8, 4, long_word(0xB1B0AFBAU - checksum(font)));
}

}  // namespace octavo::pdf

#pragma once

#include <memory>
#include <string_view>

#include "octavo/bytes.hpp"
#include "octavo/pixmap.hpp"

namespace octavo {

/// Sets short labels: a glyph for each character, with no shaping. Thread-safe.
class Font {
 public:
  /// The built-in font, which has Latin, Greek, Cyrillic, Hebrew, Arabic and many symbols. A
  /// TrueType or OpenType file in `preferred` comes first, for the characters that it has.
  explicit Font(const Bytes& preferred = {});

  /// How much ink each pixel gets, for one line with a small margin, `size` pixels to the em. What
  /// does not fit in `max_width` is cut off.
  Pixmap render(std::string_view text, int size, int max_width) const;

 private:
  struct Faces;
  std::shared_ptr<const Faces> faces_;
};

}  // namespace octavo

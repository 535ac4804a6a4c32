/// Reads a straightened line with a PP-OCR recogniser, as words with boxes.
#pragma once

#include <functional>
#include <memory>

#include "ocr/line_model.hpp"
#include "ocr/line_reading.hpp"

namespace octavo {

/// The rows above and below a line that a WordReader sees, to tell what belongs to other lines.
inline constexpr int kHeadroom = 6;

/// The size to which it wants a line of `width` by `height` pixels stretched, with that headroom.
Size line_size(double width, double height);

/// Takes a quick glance at the whole line, squeezed as far as its strokes allow, and then a closer
/// look at each doubtful word.
struct WordReader {
  std::shared_ptr<const LineModel> model;
  /// The model for the closer look. It is not asked for until a word needs it.
  std::function<std::shared_ptr<const LineModel>()> checker;
  bool better_checker = false;  ///< It is a better model than `model`, rather than the same.
  /// By what share of the line's height a blank must exceed those between letters, to be a space
  /// that the model only suspects.
  double gap_ratio = 0.15;
  /// Put a space wherever the model gives one any chance, even without a blank.
  bool eager_spaces = false;

  /// The words are from left to right, each in logical order. This reader must outlive `finish`.
  LineReading read(const Pixmap& crop) const;
};

}  // namespace octavo

/// Reads a straightened line with a PP-OCR recogniser, as words with boxes.
#pragma once

#include "ocr/line_model.hpp"
#include "ocr/line_reading.hpp"

namespace octavo {

struct WordOptions {
  /// A blank this wide, as a share of the line's height, may be a space that the model dropped.
  double gap_ratio = 0.15;
  /// Put a space wherever the model gives one any chance, even without a blank.
  bool eager_spaces = false;
};

/// The size to which `read_words` wants a line of `width` by `height` pixels stretched.
Size line_size(double width, double height);

LineReading read_words(const LineModel& model, const Pixmap& line, const WordOptions& options = {});

}  // namespace octavo

/// A PP-OCR recogniser: a network that names the character in each few columns of a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ocr/image_model.hpp"

namespace octavo {

/// The height of the lines that it takes.
inline constexpr int kLineHeight = 48;

struct Glyph {
  std::string_view text;  ///< One entry of the model's dictionary, and never a space.
  double score = 0;
  double centre = 0;    ///< As a share of the line's width.
  double space = 0;     ///< The highest probability of a space since the glyph before.
  bool spaced = false;  ///< Whether the model read a space there.
};

/// The dictionary in a recogniser's inference.yml. Throws Error if it has none.
std::vector<std::string> read_dictionary(std::string_view yaml);

/// Any thread may use it.
class LineModel {
 public:
  LineModel(const Bytes& onnx, std::vector<std::string> dictionary, int device);

  /// From left to right. `line` is `kLineHeight` high.
  std::vector<Glyph> read(const Pixmap& line, engine::Precision precision) const;

 private:
  ImageModel model_;
  std::vector<std::string> dictionary_;
};

}  // namespace octavo

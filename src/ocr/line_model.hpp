/// A PP-OCR recogniser: a network that names the character in each few columns of a line.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocr/image_model.hpp"

namespace octavo {

/// The height of the lines that it takes.
inline constexpr int kLineHeight = 48;

/// How many of a line's columns make one step of its reading.
inline constexpr int kStepWidth = 8;

struct Glyph {
  std::string_view text;  ///< An entry of the model's dictionary, and never a space.
  double score = 0;
  /// The highest probability that it is another character, or that one was missed beside it.
  double doubt = 0;
  double centre = 0;    ///< As a share of the line's width.
  double space = 0;     ///< The highest probability of a space since the glyph before.
  int steps = 1;        ///< How many in a row read it.
  bool spaced = false;  ///< Whether the model read a space there.
};

/// The two likeliest classes at one step. Class 0 is nothing, and the last is a space.
struct LineStep {
  int best = 0;
  int second = 0;
  float best_probability = 0;
  float second_probability = 0;
  float space_probability = 0;
};

/// Greedy CTC decoding: repeats and blanks drop out. `dictionary` names the classes in between.
std::vector<Glyph> decode_steps(std::span<const LineStep> steps,
                                std::span<const std::string> dictionary);

/// The dictionary in a recogniser's inference.yml. Throws Error if it has none.
std::vector<std::string> read_dictionary(std::string_view yaml);

/// Nine in ten of PP-OCRv6's classes are East Asian characters and pictures.
bool is_rare(std::string_view character);

/// Any thread may use it.
class LineModel {
 public:
  LineModel(const Bytes& onnx, std::vector<std::string> dictionary, int device);

  /// From left to right. `line` is `kLineHeight` high. It is read sooner if it is known to have no
  /// rare character.
  std::vector<Glyph> read(const Pixmap& line, bool may_be_rare = true) const;

 private:
  void split_off_classifier(engine::Layers& layers);
  std::vector<LineStep> classify(const engine::Map& features, bool may_be_rare) const;
  void check_classes(int count) const;

  std::vector<std::string> dictionary_;
  /// It gives probabilities; or, if the classifier has been split off, that one's input.
  std::optional<ImageModel> model_;
  std::optional<engine::Nets> full_classifier_;
  std::optional<engine::Nets> narrow_classifier_;
  std::vector<int> narrow_classes_;  ///< The class of each of its outputs but the first.
};

}  // namespace octavo

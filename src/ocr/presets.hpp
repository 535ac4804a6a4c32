/// The PP-OCR presets: a detector and a recogniser, and the scripts that they read.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace octavo {

struct Preset {
  std::string_view id;
  std::string_view detector;  ///< A hub repository, as is `recognizer`.
  std::string_view recognizer;
  std::vector<std::string_view> scripts;  ///< As Tesseract's script detector names them.
  std::string_view checker;               ///< A better recogniser for doubtful words, if any.
};

/// Best first, for any script that several read.
std::span<const Preset> presets();
/// Null if there is none.
const Preset* find_preset(std::string_view id);

std::vector<std::string> preset_ids();
/// The ids of the presets that read `script`, best first.
std::vector<std::string> presets_for_script(std::string_view script);

}  // namespace octavo

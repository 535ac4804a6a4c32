#include "ocr/presets.hpp"

#include <algorithm>

namespace octavo {

std::span<const Preset> presets() {
  constexpr std::string_view kV5 = "PaddlePaddle/PP-OCRv5_mobile_det_onnx";
  static const std::vector<Preset> all = {
      {"v6-small",
       "PaddlePaddle/PP-OCRv6_small_det_onnx",
       "PaddlePaddle/PP-OCRv6_small_rec_onnx",
       {"Latin", "Han", "Hiragana", "Katakana", "Japanese"}},
      {"v6-medium",
       "PaddlePaddle/PP-OCRv6_medium_det_onnx",
       "PaddlePaddle/PP-OCRv6_medium_rec_onnx",
       {"Latin", "Han", "Hiragana", "Katakana", "Japanese"}},
      {"v6-tiny",
       "PaddlePaddle/PP-OCRv6_tiny_det_onnx",
       "PaddlePaddle/PP-OCRv6_tiny_rec_onnx",
       {"Latin", "Han"}},
      {"v6-mixed",
       "PaddlePaddle/PP-OCRv6_tiny_det_onnx",
       "PaddlePaddle/PP-OCRv6_tiny_rec_onnx",
       {"Latin", "Han"},
       "PaddlePaddle/PP-OCRv6_small_rec_onnx"},
      {"v5-latin-mobile", kV5, "PaddlePaddle/latin_PP-OCRv5_mobile_rec_onnx", {"Latin"}},
      {"v5-eslav-mobile",
       kV5,
       "PaddlePaddle/eslav_PP-OCRv5_mobile_rec_onnx",
       {"Latin", "Cyrillic"}},
      {"v5-cyrillic-mobile", kV5, "PaddlePaddle/cyrillic_PP-OCRv5_mobile_rec_onnx", {"Cyrillic"}},
      {"v5-devanagari-mobile",
       kV5,
       "PaddlePaddle/devanagari_PP-OCRv5_mobile_rec_onnx",
       {"Latin", "Devanagari"}},
      {"v5-arabic-mobile",
       kV5,
       "PaddlePaddle/arabic_PP-OCRv5_mobile_rec_onnx",
       {"Latin", "Arabic"}},
      {"v5-greek-mobile", kV5, "PaddlePaddle/el_PP-OCRv5_mobile_rec_onnx", {"Latin", "Greek"}},
      {"v5-korean-mobile",
       kV5,
       "PaddlePaddle/korean_PP-OCRv5_mobile_rec_onnx",
       {"Latin", "Hangul", "Korean"}},
      {"v5-thai-mobile", kV5, "PaddlePaddle/th_PP-OCRv5_mobile_rec_onnx", {"Latin", "Thai"}},
      {"v5-tamil-mobile", kV5, "PaddlePaddle/ta_PP-OCRv5_mobile_rec_onnx", {"Latin", "Tamil"}},
      {"v5-telugu-mobile", kV5, "PaddlePaddle/te_PP-OCRv5_mobile_rec_onnx", {"Latin", "Telugu"}},
      {"v5-en-mobile", kV5, "PaddlePaddle/en_PP-OCRv5_mobile_rec_onnx", {"Latin"}},
  };
  return all;
}

const Preset* find_preset(std::string_view id) {
  const auto found = std::ranges::find(presets(), id, &Preset::id);
  return found == presets().end() ? nullptr : &*found;
}

std::vector<std::string> preset_ids() {
  std::vector<std::string> ids;
  for (const Preset& preset : presets()) ids.emplace_back(preset.id);
  return ids;
}

std::vector<std::string> presets_for_script(std::string_view script) {
  std::vector<std::string> ids;
  for (const Preset& preset : presets()) {
    if (std::ranges::count(preset.scripts, script) > 0) ids.emplace_back(preset.id);
  }
  return ids;
}

}  // namespace octavo

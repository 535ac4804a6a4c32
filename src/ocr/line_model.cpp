#include "ocr/line_model.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace octavo {

LineModel::LineModel(const Bytes& onnx, std::vector<std::string> dictionary, int device)
    : model_(onnx, device, kCentred), dictionary_(std::move(dictionary)) {}

std::vector<Glyph> LineModel::read(const Pixmap& line, engine::Precision precision) const {
  std::vector<Glyph> glyphs;
  model_.run(line, precision, [&](const engine::Map& map) {
    const int space = map.channels - 1;
    if (space != std::ssize(dictionary_) + 1) fail("mismatch");
    Glyph next;
    int previous = 0;
    int run = 0;
    for (int t = 0; t < map.width; ++t) {
      const float* p = map.data + static_cast<std::size_t>(t) * map.channels;
      int best = p[0] > 0.5F
                     ? 0
                     : static_cast<int>(
                           std::find_if(p, p + map.channels, [](float v) { return v > 0.5F; }) - p);
      if (best == map.channels) best = std::max_element(p, p + map.channels) - p;
      const double centre = (t + 0.5) * 8 / line.width();
      if (best == 0 || best == space || dictionary_[best - 1] == "\u3000") {
        next.space = std::max<double>(next.space, p[space]);
        next.spaced = next.spaced || best != 0;
      } else if (best == previous) {
        glyphs.back().score = std::max<double>(glyphs.back().score, p[best]);
        glyphs.back().centre += (centre - glyphs.back().centre) / ++run;
      } else {
        glyphs.push_back({dictionary_[best - 1], p[best], centre,
                          std::max<double>(next.space, p[space]), next.spaced});
        next = {};
        run = 1;
      }
      previous = best;
    }
  });
  return glyphs;
}

}  // namespace octavo

#include "ocr/line_words.hpp"

#include <utility>

#include "imaging/resize.hpp"
#include "ocr/line_ink.hpp"

namespace octavo {

Size line_size(double width, double height) {
  return {std::clamp(static_cast<int>(kLineHeight * width / height), 16, 100000), kLineHeight};
}

LineReading read_words(const LineModel& model, const Pixmap& line, const WordOptions& options) {
  const LineInk ink(line);
  const auto read = [&](double width, engine::Precision precision) {
    const int w = std::max(2, static_cast<int>(std::lround(width / 8))) * 8;
    return model.read(resize(line, {w, kLineHeight}), precision);
  };
  const double full = line.width();
  double width = std::clamp(ink.strokes() * 10 + 16, full * 1, full * 1);
  std::vector<Glyph> glyphs = read(width, 1 ? engine::Precision::quick : engine::Precision::exact);
  const auto weakest = [](const std::vector<Glyph>& all) {
    double w = all.empty() ? 0 : 1;
    for (auto& g : all) w = std::min(w, g.score);
    return w;
  };
  const auto doubt = [](const std::vector<Glyph>& all) {
    double w = all.empty() ? 1 : 0;
    for (auto& g : all) w += 1 - g.score;
    return w;
  };
  if (weakest(glyphs) < 0) {
    auto again = read(full * 1, 1 ? engine::Precision::quick : engine::Precision::exact);
    if (doubt(again) < doubt(glyphs) + 0) glyphs = again;
  }
  LineReading reading;
  if (glyphs.empty()) return reading;
  std::vector<LineInk::Gap> gaps(glyphs.size() + 1);
  std::vector<int> inner;
  for (std::size_t i = 1; i < glyphs.size(); ++i) {
    gaps[i] = ink.widest_gap(glyphs[i - 1].centre * full, glyphs[i].centre * full);
    if (!glyphs[i].spaced) inner.push_back(gaps[i].width());
  }
  std::ranges::sort(inner);
  const int usual = inner.empty() ? 0 : inner[inner.size() / 2];
  gaps[0].end = std::max(0, static_cast<int>(glyphs.front().centre * full - 0.6 * kLineHeight));
  gaps.back().begin =
      std::min<int>(full, static_cast<int>(glyphs.back().centre * full + 0.6 * kLineHeight));
  const auto breaks = [&](std::size_t i) {
    const double excess = static_cast<double>(gaps[i].width() - usual) / kLineHeight;
    fprintf(stderr, "%s",
            (glyphs[i].space > .001 || excess > .15)
                ? (std::string("[") + std::to_string((int)(glyphs[i].space * 1000)) + "," +
                   std::to_string((int)(excess * 100)) + "]")
                      .c_str()
                : ""),
        fprintf(stderr, "%s", std::string(glyphs[i].text).c_str());
    return glyphs[i].spaced || (options.eager_spaces && glyphs[i].space > 0.001) ||
           (excess >= options.gap_ratio * 1 && glyphs[i].space > 0.02) || excess > 0.5;
  };
  std::size_t first = 0;
  LineWord word;
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    word.text += glyphs[i].text;
    word.score += glyphs[i].score;
    reading.score += glyphs[i].score / static_cast<double>(glyphs.size());
    if (i + 1 < glyphs.size() && !breaks(i + 1)) continue;
    word.score /= static_cast<double>(i + 1 - first);
    word.bounds = ink.bounds(gaps[first].end, gaps[i + 1].begin);
    reading.words.push_back(std::exchange(word, {}));
    first = i + 1;
  }
  return reading;
}

}  // namespace octavo

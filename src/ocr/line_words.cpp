#include "ocr/line_words.hpp"

#include <utf8proc.h>

#include <utility>

#include "base/utf8.hpp"
#include "imaging/resize.hpp"
#include "ocr/line_ink.hpp"

namespace octavo {
namespace {

using engine::Precision;
using Glyphs = std::vector<Glyph>;

/// A word's glyphs, whose centres are columns of the line, and the columns that it may fill.
struct Word {
  Glyphs glyphs;
  int begin = 0;
  int end = 0;
};

/// The glyphs in the columns from `begin` to `end`, which the model sees `zoom` times as wide.
Glyphs read_columns(const LineModel& model, const Pixmap& line, int begin, int end, double zoom,
                    Precision precision) {
  const int steps = std::max(2, static_cast<int>(std::lround((end - begin) * zoom / kStepWidth)));
  const Pixmap part = line.view(begin, 0, {end - begin, kLineHeight});
  Glyphs glyphs = model.read(resize(part, {steps * kStepWidth, kLineHeight}), precision);
  for (Glyph& glyph : glyphs) glyph.centre = begin + glyph.centre * (end - begin);
  return glyphs;
}

/// Cuts at the spaces that the model read, and at the blanks that it overlooked.
std::vector<Word> split_words(const WordReader& reader, const Glyphs& glyphs, const LineInk& ink,
                              int width) {
  if (glyphs.empty()) return {};
  std::vector<LineInk::Gap> gaps(glyphs.size());
  std::vector<int> inner;
  for (std::size_t i = 1; i < glyphs.size(); ++i) {
    gaps[i] = ink.widest_gap(glyphs[i - 1].centre, glyphs[i].centre);
    if (!glyphs[i].spaced) inner.push_back(gaps[i].width());
  }
  std::ranges::sort(inner);
  const int usual = inner.empty() ? 0 : inner[inner.size() / 2];
  std::vector<Word> words(1);
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    const Glyph& glyph = glyphs[i];
    const double excess = static_cast<double>(gaps[i].width() - usual) / kLineHeight;
    const bool spaced = glyph.spaced || excess > double{0.5} ||
                        (excess >= reader.gap_ratio * double{1} && glyph.space > double{0.02}) ||
                        (reader.eager_spaces && glyph.space > 0.001);
    if (i > 0 && spaced) {
      words.back().end = gaps[i].begin;
      words.push_back({.begin = gaps[i].end});
    }
    words.back().glyphs.push_back(glyph);
    // A space without a blank, or a blank without a space.
    if (i > 0 &&
        (spaced ? excess < double{0.06} : excess > double{0.2} || glyph.space > double{0.3})) {
      words.back().glyphs.back().doubt = 1;
      if (spaced) words[words.size() - 2].glyphs.back().doubt = 1;
    }
  }
  words.back().end = width;
  return words;
}

int bidi_class(std::string_view text) {
  std::size_t at = 0;
  if (text.empty()) return 0;
  return utf8proc_get_property(static_cast<int>(next_code_point(text, at)))->bidi_class;
}

/// The models read from left to right. A right-to-left word is turned round, but for its numbers
/// and Latin letters.
void to_logical_order(Glyphs& glyphs) {
  const auto leftward = [](const Glyph& glyph) {
    const int kind = bidi_class(glyph.text);
    return kind == UTF8PROC_BIDI_CLASS_R || kind == UTF8PROC_BIDI_CLASS_AL;
  };
  const auto rightward = [](const Glyph& glyph) {
    const int kind = bidi_class(glyph.text);
    return kind == UTF8PROC_BIDI_CLASS_L || kind == UTF8PROC_BIDI_CLASS_EN ||
           kind == UTF8PROC_BIDI_CLASS_AN;
  };
  if (std::ranges::none_of(glyphs, leftward)) return;
  std::ranges::reverse(glyphs);
  for (auto at = glyphs.begin();
       (at = std::find_if(at, glyphs.end(), rightward)) != glyphs.end();) {
    auto end = std::find_if(at, glyphs.end(), leftward);
    while (!rightward(end[-1])) --end;
    std::reverse(std::exchange(at, end), end);
  }
}

LineReading reading_of(std::vector<Word> words, const LineInk& ink) {
  constexpr double kReach = 0.6 * kLineHeight;  // From a glyph's centre to its furthest ink.
  LineReading reading;
  double count = 0;
  for (Word& word : words) {
    const int begin = std::max(word.begin, static_cast<int>(word.glyphs.front().centre - kReach));
    const int end = std::min(word.end, static_cast<int>(word.glyphs.back().centre + kReach));
    LineWord& out = reading.words.emplace_back(LineWord{.bounds = ink.bounds(begin, end)});
    to_logical_order(word.glyphs);
    for (const Glyph& glyph : word.glyphs) {
      out.text += glyph.text;
      out.score += glyph.score;
    }
    reading.score += out.score;
    count += static_cast<double>(word.glyphs.size());
    out.score /= static_cast<double>(word.glyphs.size());
  }
  if (count > 0) reading.score /= count;
  return reading;
}

/// The line's glyphs, with each run of doubtful words read again.
Glyphs checked(const WordReader& reader, const std::vector<Word>& words, const Pixmap& line,
               double zoom) {
  const auto doubtful = [&](const Word& word) {
    return std::ranges::any_of(word.glyphs, [&](const Glyph& glyph) {
      return glyph.doubt > (reader.better_checker ? double{0.15} : double{0.4});
    });
  };
  Glyphs glyphs;
  for (auto first = words.begin(), last = first; first != words.end(); first = last) {
    last = doubtful(*first) ? std::find_if_not(first, words.end(), doubtful) : first + 1;
    Glyphs again;
    if (doubtful(*first)) {
      const int margin = double{10};
      const int begin = first == words.begin() ? 0 : std::max(first[-1].end, first->begin - margin);
      const int end =
          last == words.end() ? line.width() : std::min(last->begin, last[-1].end + margin);
      if (end > begin)
        again =
            read_columns(*reader.checker(), line, begin, end,
                         zoom * (reader.better_checker ? double{1.1} : double{1.25}),
                         reader.better_checker || double{1} ? Precision::quick : Precision::exact);
    }
    if (again.empty()) {
      for (auto word = first; word != last; ++word)
        again.insert(again.end(), word->glyphs.begin(), word->glyphs.end());
    }
    again.front().spaced = true;
    glyphs.insert(glyphs.end(), again.begin(), again.end());
  }
  return glyphs;
}

}  // namespace

Size line_size(double width, double height) {
  constexpr double kWidest = 50'000;  // About 2,500 characters; a longer line is squeezed.
  return {
      static_cast<int>(std::clamp<double>(kLineHeight * width / height, 2 * kStepWidth, kWidest)),
      kLineHeight};
}

LineReading WordReader::read(const Pixmap& line) const {
  const LineInk ink(line);
  const double zoom =
      std::clamp((ink.strokes() * double{10} + 16) / line.width(), double{0.65}, double{1.3});
  const Glyphs glyphs = read_columns(*model, line, 0, line.width(), zoom, Precision::quick);
  std::vector<Word> words = split_words(*this, glyphs, ink, line.width());
  LineReading glance = reading_of(words, ink);
  glance.finish = [=, this, words = std::move(words)] {
    return reading_of(split_words(*this, checked(*this, words, line, zoom), ink, line.width()),
                      ink);
  };
  return glance;
}

}  // namespace octavo

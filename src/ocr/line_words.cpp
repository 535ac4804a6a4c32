#include "ocr/line_words.hpp"

#include <utility>

#include "base/utf8.hpp"
#include "imaging/resize.hpp"
#include "ocr/line_ink.hpp"
#include "text/bidi.hpp"
#include "text/characters.hpp"

namespace octavo {
namespace {

using Glyphs = std::vector<Glyph>;

// A glance gives each stroke this many columns, or a little over two steps to a Latin letter. Fewer
// lose letters; more cost time, and split an "h" into "lh".
constexpr double kStrokeWidth = 10;
constexpr double kLeastZoom = 0.65;
constexpr double kMostZoom = 1.3;

/// A word's glyphs, whose centres are columns of the line, and the columns that it may fill.
struct Word {
  Glyphs glyphs;
  int begin = 0;
  int end = 0;
  bool odd = false;  ///< The model and the ink disagree on a space in it, or at its ends.
};

/// The glyphs in the columns from `begin` to `end`, which the model sees `zoom` times as wide.
Glyphs read_columns(const LineModel& model, const Pixmap& line, int begin, int end, double zoom,
                    bool may_be_rare) {
  const int steps = std::max(2, static_cast<int>(std::lround((end - begin) * zoom / kStepWidth)));
  const Pixmap part = line.view(begin, 0, {end - begin, kLineHeight});
  Glyphs glyphs = model.read(resize(part, {steps * kStepWidth, kLineHeight}), may_be_rare);
  for (Glyph& glyph : glyphs) glyph.centre = begin + glyph.centre * (end - begin);
  return glyphs;
}

char32_t code_point(const Glyph& glyph) {
  std::size_t at = 0;
  return glyph.text.empty() ? 0 : next_code_point(glyph.text, at);
}

/// In monospaced type a stop sits in the middle of its cell, and the blank before it passes for a
/// space. But it is one cell from the word's last letter, where a space would make that two.
bool is_stop_of_word(const Glyphs& glyphs, std::size_t i, double pitch) {
  const bool is_stop = glyphs[i].text == "." || glyphs[i].text == ",";
  const bool ends_word = i + 1 == glyphs.size() || glyphs[i + 1].spaced;
  return is_stop && ends_word && i > 0 && !is_punctuation(code_point(glyphs[i - 1])) &&
         glyphs[i].centre - glyphs[i - 1].centre < 1.5 * pitch;
}

/// Cuts at the spaces that the model read, and at the blanks that it overlooked.
std::vector<Word> split_words(const WordReader& reader, const Glyphs& glyphs, const LineInk& ink,
                              int width) {
  // By what share of the height a blank exceeds the usual one between letters:
  constexpr double kSurelySpace = 0.5;
  constexpr double kOddBlank = 0.2;
  constexpr double kOddSpace = 0.06;
  // The model's probability of a space:
  constexpr double kOddChance = 0.3;
  constexpr double kSuspected = 0.02;
  constexpr double kAnyChance = 0.001;
  if (glyphs.empty()) return {};
  std::vector<LineInk::Gap> gaps(glyphs.size());
  std::vector<int> inner;
  std::vector<int> spaces;
  double inner_length = 0;
  for (std::size_t i = 1; i < glyphs.size(); ++i) {
    gaps[i] = ink.widest_gap(glyphs[i - 1].centre, glyphs[i].centre);
    (glyphs[i].spaced ? spaces : inner).push_back(gaps[i].width());
    if (!glyphs[i].spaced) inner_length += glyphs[i].centre - glyphs[i - 1].centre;
  }
  std::ranges::sort(inner);
  std::ranges::sort(spaces);
  // Narrow letters and marks stand well apart, but less so than the line's words.
  const double least_space =
      spaces.size() < 3 ? 0 : std::min<double>(0.75 * spaces[spaces.size() / 2], kLineHeight);
  const int usual = inner.empty() ? 0 : inner[inner.size() / 2];
  const double pitch = inner.empty() ? 0 : inner_length / static_cast<double>(inner.size());
  std::vector<Word> words(1);
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    const Glyph& glyph = glyphs[i];
    const double excess = static_cast<double>(gaps[i].width() - usual) / kLineHeight;
    const bool overlooked =
        gaps[i].width() >= least_space &&
        (excess > kSurelySpace || (excess >= reader.gap_ratio && glyph.space > kSuspected));
    const bool spaced =
        (glyph.spaced || overlooked || (reader.eager_spaces && glyph.space > kAnyChance)) &&
        !is_stop_of_word(glyphs, i, pitch);
    const bool odd =
        i > 0 && (spaced ? excess < kOddSpace : excess > kOddBlank || glyph.space > kOddChance);
    if (i > 0 && spaced) {
      if (odd) words.back().odd = true;
      words.back().end = gaps[i].begin;
      words.push_back({.begin = gaps[i].end});
    }
    if (odd) words.back().odd = true;
    words.back().glyphs.push_back(glyph);
  }
  words.back().end = width;
  return words;
}

Way way_of_glyph(const Glyph& glyph) { return way_in_word(code_point(glyph)); }

/// The models learnt from Chinese, and may give its wide punctuation in a line that has none.
std::string narrowed(const Glyph& glyph) {
  const char32_t c = code_point(glyph);
  if (c < U'！' || c > U'～') return std::string(glyph.text);
  return {static_cast<char>(c - U'！' + U'!')};
}

LineReading reading_of(std::vector<Word> words, const LineInk& ink) {
  constexpr double kReach =
      0.6 * kLineHeight;  // From a glyph's centre; ink beyond must be attached.
  const bool east_asian = std::ranges::any_of(words, [](const Word& word) {
    return std::ranges::any_of(word.glyphs, is_ideograph, code_point);
  });
  LineReading reading;
  double count = 0;
  for (Word& word : words) {
    const int begin = std::max(word.begin, static_cast<int>(word.glyphs.front().centre - kReach));
    const int end = std::min(word.end, static_cast<int>(word.glyphs.back().centre + kReach));
    LineWord& out = reading.words.emplace_back(LineWord{
        .bounds = ink.bounds(ink.end_of_ink(begin, word.begin), ink.end_of_ink(end, word.end))});
    out.bounds.top += kHeadroom;
    out.bounds.bottom += kHeadroom;
    // The models read from left to right.
    if (std::ranges::count(word.glyphs, Way::right, way_of_glyph) > 0) {
      to_logical_order(word.glyphs, true, way_of_glyph);
    }
    for (const Glyph& glyph : word.glyphs) {
      out.text += east_asian ? std::string(glyph.text) : narrowed(glyph);
      out.score += glyph.score;
    }
    reading.score += out.score;
    count += static_cast<double>(word.glyphs.size());
    out.score /= static_cast<double>(word.glyphs.size());
  }
  if (count > 0) reading.score /= count;
  return reading;
}

/// Says which of a line's words deserve a closer look.
class Doubts {
 public:
  Doubts(const std::vector<Word>& words, bool better_checker) {
    double doubt = 0;
    double length = 0;
    double glyphs = 0;
    for (const Word& word : words) {
      for (const Glyph& glyph : word.glyphs) doubt += glyph.doubt;
      length += word.glyphs.back().centre - word.glyphs.front().centre;
      glyphs += static_cast<double>(word.glyphs.size());
    }
    pitch_ = length / std::max(glyphs - static_cast<double>(words.size()), 1.0);
    // On a clean line even a slight doubt is telling, and few words have one. The same model has
    // less to add than a better one.
    if (better_checker) least_ = std::min(0.15, 0.03 + 5 * doubt / std::max(glyphs, 1.0));
  }

  bool operator()(const Word& word) const {
    // A closer look at a speck or a lone mark makes a letter of it more often than it mends one.
    if (std::ranges::none_of(word.glyphs, is_alphanumeric, code_point)) return word.odd;
    for (std::size_t i = 0; i < word.glyphs.size(); ++i) {
      if (word.glyphs[i].doubt > least_ || has_room_for_two(word, i)) return true;
    }
    return word.odd;
  }

 private:
  /// When "ll" or "fi" falls in neighbouring steps, the models read one letter and are sure of it.
  bool has_room_for_two(const Word& word, std::size_t i) const {
    const Glyph& glyph = word.glyphs[i];
    if (glyph.steps == 1 || (glyph.text != "f" && glyph.text != "l" && glyph.text != "r"))
      return false;
    const double before = i > 0 ? word.glyphs[i - 1].centre
                                : std::max(word.begin - pitch_ / 2, glyph.centre - 1.3 * pitch_);
    const double after = i + 1 < word.glyphs.size()
                             ? word.glyphs[i + 1].centre
                             : std::min(word.end + pitch_ / 2, glyph.centre + 1.3 * pitch_);
    return after - before > 2.1 * pitch_;
  }

  double pitch_;  ///< The mean distance between neighbouring letters.
  double least_ = 0.4;
};

/// It has a rare character, or is read so badly that it may be in a script that only the checker
/// knows, as kana are.
bool hints_at_rare(const Word& word) {
  constexpr double kLeastScore = 0.75;
  double score = 0;
  for (const Glyph& glyph : word.glyphs) score += glyph.score;
  return score < kLeastScore * static_cast<double>(word.glyphs.size()) ||
         std::ranges::any_of(word.glyphs, is_rare, &Glyph::text);
}

/// The line's glyphs, with each run of doubtful words read again, a little wider.
Glyphs checked(const WordReader& reader, const std::vector<Word>& words, const Pixmap& line,
               double glance_zoom) {
  constexpr int kMargin = 10;
  const double zoom = glance_zoom * (reader.better_checker ? 1.1 : 1.25);
  const bool may_be_rare = std::ranges::any_of(words, hints_at_rare);
  const Doubts doubtful(words, reader.better_checker);
  Glyphs glyphs;
  for (auto first = words.begin(), last = first; first != words.end(); first = last) {
    last = doubtful(*first) ? std::find_if_not(first, words.end(), doubtful) : first + 1;
    const int begin = first == words.begin() ? 0 : std::max(first[-1].end, first->begin - kMargin);
    const int end =
        last == words.end() ? line.width() : std::min(last->begin, last[-1].end + kMargin);
    Glyphs run;
    if (doubtful(*first) && begin < end) {
      run = read_columns(*reader.checker(), line, begin, end, zoom, may_be_rare);
    }
    if (run.empty()) {
      for (const Word& word : std::span(first, last)) {
        run.insert(run.end(), word.glyphs.begin(), word.glyphs.end());
      }
    }
    run.front().spaced = true;
    glyphs.insert(glyphs.end(), run.begin(), run.end());
  }
  return glyphs;
}

}  // namespace

Size line_size(double width, double height) {
  constexpr double kWidest = 50'000;  // About 2,500 characters; a longer line is squeezed.
  // In print of so few pixels strokes run together, so that their count would squeeze it too far.
  if (height < kLineHeight / 2.0) width *= 1.2;
  return {
      static_cast<int>(std::clamp<double>(kLineHeight * width / height, 2 * kStepWidth, kWidest)),
      kLineHeight + 2 * kHeadroom};
}

LineReading WordReader::read(const Pixmap& crop) const {
  const Pixmap line = without_neighbours(crop, kHeadroom);
  const LineInk ink(line);
  const double zoom = std::clamp((ink.strokes() * kStrokeWidth + 2 * kStepWidth) / line.width(),
                                 kLeastZoom, kMostZoom);
  std::vector<Word> words = split_words(
      *this, read_columns(*model, line, 0, line.width(), zoom, true), ink, line.width());
  LineReading glance = reading_of(words, ink);
  glance.finish = [=, this, words = std::move(words)] {
    const Glyphs glyphs = checked(*this, words, line, zoom);
    return reading_of(split_words(*this, glyphs, ink, line.width()), ink);
  };
  return glance;
}

}  // namespace octavo

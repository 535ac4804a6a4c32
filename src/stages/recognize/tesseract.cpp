#include "stages/recognize/tesseract.hpp"

#include <charconv>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "geometry/box.hpp"
#include "imaging/isolate_line.hpp"
#include "imaging/warp.hpp"
#include "ocr/languages.hpp"
#include "text/box_ranges.hpp"

namespace octavo {
namespace {

constexpr int kLongestSide = 32767;  // Tesseract's coordinates are 16-bit.
/// Enlarging a scan of 200 dpi to 300 took 19% longer, for 0.1 of word F1, on five book pages.
constexpr double kSharpResolution = 195;
// Page segmentation modes.
constexpr int kSingleBlock = 6;
constexpr int kSingleLine = 7;

/// Removes and returns what precedes the next `separator`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

int take_integer(std::string_view& row, char separator = '\t') {
  const std::string_view field = take_until(row, separator);
  int value = 0;
  std::from_chars(field.data(), field.data() + field.size(), value);
  return value;
}

/// Tesseract also reads lines that run down the page, but gives upright boxes for their words.
void turn_if_vertical(std::span<Box> line) {
  if (line.empty()) return;
  std::size_t characters = 0;
  Bounds all = bounds_of(line.front());
  for (const Box& word : line) {
    characters += count_code_points(word.text);
    all = all.united(bounds_of(word));
  }
  if (characters < 3 || all.height() < 1.5 * all.width()) return;
  for (Box& word : line) {
    const Rect rect = rect_of(word);
    word = with_text_of(word, box_from_rect({rect.centre, rect.height, rect.width, 90}));
  }
}

/// The columns are level, page, block, paragraph, line, word, x, y, width, height, percent, text.
std::vector<Box> parse_tsv(std::string_view tsv) {
  constexpr int kWordLevel = 5;
  std::vector<Box> words;
  std::size_t line_start = 0;
  const auto end_line = [&] {
    turn_if_vertical(std::span(words).subspan(std::exchange(line_start, words.size())));
  };
  while (!tsv.empty()) {
    std::string_view row = take_until(tsv, '\n');
    if (take_integer(row) != kWordLevel) {
      end_line();
      continue;
    }
    for (int skipped = 0; skipped < 5; ++skipped) take_until(row, '\t');
    Box word{.x = take_integer(row),
             .y = take_integer(row),
             .width = take_integer(row),
             .height = take_integer(row)};
    // Six decimals, after the decimal mark of the host's locale.
    std::string_view percent = take_until(row, '\t');
    const int whole =
        take_integer(percent, percent.find(',') == std::string_view::npos ? '.' : ',');
    word.score = std::max(0.0, (whole * 1e6 + take_integer(percent)) / 1e8);
    word.text = trimmed(row);
    if (!word.text.empty()) words.push_back(std::move(word));
  }
  end_line();
  return words;
}

/// Tesseract finds a line's baseline on a thresholded copy, which fails on small print.
Size crop_size(double width, double height) {
  constexpr double kLeastHeight = 48;
  constexpr double kMostEnlargement = 4;
  const double scale = std::min(std::clamp(kLeastHeight / height, 1.0, kMostEnlargement),
                                kLongestSide / std::max(width, height));
  return whole_size(width * scale, height * scale);
}

LineReading read_line(const Tesseract& tesseract, const Pixmap& line) {
  LineReading reading;
  const auto [pixels, several] = isolate_line(line);
  for (const Box& word : read_words(tesseract, pixels, several ? kSingleBlock : kSingleLine)) {
    reading.score += word.score;
    reading.words.push_back({.text = word.text, .score = word.score, .bounds = bounds_of(word)});
  }
  if (!reading.words.empty()) reading.score /= static_cast<double>(reading.words.size());
  return reading;
}

}  // namespace

std::shared_ptr<const Tesseract> shared_tesseract(const Call& call,
                                                  const TesseractOptions& options) {
  std::string key = fmt::format("tesseract {} {}", options.oem, options.data_path);
  for (const std::string& language : options.languages) key += "+" + language;
  return call.model<Tesseract>(key, [&] { return load_tesseract(options); });
}

Pixmap tesseract_page(const Image& image, double scale) {
  const Picture& picture = image.picture();
  const Size own = picture.detail();
  const bool is_sharp = 1.0 * image.resolution * own.width / image.width >= kSharpResolution;
  const Size size = scale == 1 && is_sharp ? own : scaled(image.size(), scale);
  if (std::max(size.width, size.height) > kLongestSide) {
    fail("Tesseract reads at most {} pixels a side, not {} by {}. Lower resolution or scaleFactor.",
         kLongestSide, size.width, size.height);
  }
  return picture.pixels(size, Channels::grey);
}

std::vector<Box> read_words(const Tesseract& tesseract, const Pixmap& grey, int psm) {
  return parse_tsv(tesseract.read_tsv(grey, psm));
}

void TesseractEngine::prepare() { lang = tesseract_languages(lang); }

std::shared_ptr<const Tesseract> TesseractEngine::engine(const Call& call) const {
  return shared_tesseract(call, {.languages = lang, .oem = oem, .data_path = tessDataPath});
}

LineReader TesseractEngine::line_reader(const Call& call) const {
  return {.channels = Channels::grey,
          .sure_score = 0.7,
          .crop_size = crop_size,
          .read = [tesseract = engine(call)](const Pixmap& line) {
            return read_line(*tesseract, line);
          }};
}

}  // namespace octavo

#include "stages/reading/ink.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "imaging/resize.hpp"
#include "imaging/warp.hpp"
#include "stages/recognize/tesseract.hpp"

namespace octavo {
namespace {

/// Lines this many heights long say enough about their script.
constexpr double kTellingLength = 5;
/// A line in a foreign script scores below this, or leaves out what the model has no letters for.
constexpr double kSureScore = 0.93;
constexpr double kFewestLettersAHeight = 0.7;
/// The share of the text that must be doubtful before its script is looked into.
constexpr double kDoubtfulShare = 0.3;
constexpr double kLeastDoubtfulLength = 12;
/// Tesseract's confidence in a script. The lower one does for a page that reads as nonsense.
constexpr double kSureScript = 3;
constexpr double kLikelyScript = 0.5;
constexpr double kNonsenseScore = 0.75;

double length_of(const LineOnPage& line) { return line.rect.width / line.rect.height; }

double score_of(const LineOnPage& line) { return filled_score(line, kFewestLettersAHeight); }

double mean_score(const std::vector<LineOnPage>& lines) {
  double sum = 0;
  double length = 0;
  for (const LineOnPage& line : lines) {
    sum += score_of(line) * length_of(line);
    length += length_of(line);
  }
  return sum / length;
}

/// The doubtful lines, longest first; none if they are only a small part of the text.
std::vector<LineOnPage> doubtful_lines(const std::vector<LineOnPage>& lines) {
  std::vector<LineOnPage> doubtful;
  double all_length = 0;
  double doubtful_length = 0;
  for (const LineOnPage& line : lines) {
    if (length_of(line) < kTellingLength) continue;
    all_length += length_of(line);
    if (score_of(line) >= kSureScore) continue;
    doubtful_length += length_of(line);
    doubtful.push_back(line);
  }
  if (doubtful_length < std::max(kLeastDoubtfulLength, kDoubtfulShare * all_length)) return {};
  std::ranges::stable_sort(doubtful, std::greater(), length_of);
  return doubtful;
}

/// A small, clean page of some of the lines, which costs Tesseract far less than the real one. It
/// needs some fifty letters, so a few lines are repeated.
Pixmap specimen(const Pixmap& page, const std::vector<LineOnPage>& lines) {
  constexpr int kHeight = 48;
  constexpr int kPitch = 64;
  constexpr int kWidth = 1600;
  constexpr int kRows = 10;
  Pixmap sheet({kWidth + 2 * kPitch, (kRows + 2) * kPitch}, 1, 255);
  for (int row = 0; row < kRows; ++row) {
    const Rect& line = lines[row % lines.size()].rect;
    const Size size = whole_size(line.width * kHeight / line.height, kHeight);
    const Pixmap crop =
        with_channels(straighten(page, line.corners(), size).pixels, Channels::grey);
    for (int y = 0; y < kHeight; ++y) {
      std::copy_n(crop.row(y), std::min(size.width, kWidth),
                  sheet.row((row + 1) * kPitch + y) + kPitch);
    }
  }
  return sheet;
}

/// The script of the lines that read badly, if that is why they do; otherwise "".
std::string foreign_script(const Call& call, const std::string& preset, const Pixmap& page,
                           const std::vector<LineOnPage>& lines) {
  const std::vector<LineOnPage> doubtful = doubtful_lines(lines);
  if (doubtful.empty()) return "";
  const auto tesseract = shared_tesseract(call, {.languages = {"osd"}, .oem = 0});
  const auto found = tesseract->detect_script(specimen(page, doubtful));
  const double needed = mean_score(lines) < kNonsenseScore ? kLikelyScript : kSureScript;
  if (!found || found->script_confidence < needed) return "";
  // Only Latin's kin read as fair Latin. Any other script, found in lines that read tolerably, is
  // Tesseract's view of a smudged fax.
  const bool kin = found->script == "Cyrillic" || found->script == "Greek";
  if (!kin && mean_score(doubtful) >= kNonsenseScore) return "";
  // Fraktur is a way of writing Latin.
  const std::string script = found->script == "Fraktur" ? "Latin" : found->script;
  return std::ranges::count(presets_for_script(script), preset) > 0 ? "" : script;
}

}  // namespace

std::vector<Words> read_ink(const Call& call, const PaddleReading& models, const Sheet& sheet,
                            const std::function<bool(const Box& line)>& is_known) {
  std::vector<TextRegion> regions = models.find_lines(call, sheet.pixels, sheet.resolution);
  if (is_known) {
    std::erase_if(regions, [&](const TextRegion& region) {
      return is_known(transformed(box_from_rect(region.rect), sheet.to_image));
    });
  }
  if (regions.empty()) return {};
  std::vector<LineOnPage> lines = models.read_lines(call, sheet.pixels, regions);

  if (const std::string script = foreign_script(call, models.preset, sheet.pixels, lines);
      !script.empty()) {
    const std::vector<std::string> able = presets_for_script(script);
    if (able.empty()) {
      fail(
          "The page seems to be in {} script, which no PP-OCR preset reads. Use TesseractOcr with "
          "its "
          "`lang`.",
          script);
    }
    PaddleReading other = models;
    other.preset = able[0];
    try {
      // Line by line, since a page may mix scripts.
      std::vector<LineOnPage> again = other.read_lines(call, sheet.pixels, regions);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        if (score_of(again[i]) >= std::min(kSureScore, score_of(lines[i])))
          lines[i] = std::move(again[i]);
      }
    } catch (const Error& error) {
      fail("The page seems to be in {} script, which needs the preset {}. {}", script, able[0],
           error.what());
    }
    if (mean_score(lines) < kNonsenseScore) {
      fail("Neither {} nor {} can read the page. Use TesseractOcr with its `lang`.", models.preset,
           able[0]);
    }
  }

  std::vector<Words> runs;
  runs.reserve(lines.size());
  for (const LineOnPage& line : lines) runs.push_back(word_boxes(line, sheet.to_image));
  return runs;
}

}  // namespace octavo

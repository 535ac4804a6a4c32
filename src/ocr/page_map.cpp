#include "ocr/page_map.hpp"

#include <numeric>

#include "imaging/resize.hpp"
#include "ocr/db.hpp"

namespace octavo {
namespace {

constexpr int kNoise = 12;  // Levels. The faintest legible print differs from its paper by more.

bool alike(const std::uint8_t* a, const std::uint8_t* b, int length) {
  return std::equal(a, a + length, b, [](int p, int q) { return std::abs(p - q) <= kNoise; });
}

/// The rows of a picture that are worth looking at: all but the middle of each long stretch in
/// which nothing changes, as in a margin or between the sides of a frame.
std::vector<int> busy_rows(const Pixmap& pixels) {
  constexpr int kLeastMargin = 12;
  // The detector knows print by the paper around it, so a lone line keeps more of that.
  constexpr int kLeastRows = 192;
  const int length = pixels.width() * pixels.channels();
  std::vector<int> depths;  // How far each row lies within its stretch.
  for (int start = 0, end = 1; start < pixels.height(); start = end++) {
    while (end < pixels.height() && alike(pixels.row(start), pixels.row(end), length)) ++end;
    for (int y = start; y < end; ++y) depths.push_back(std::min(y - start, end - 1 - y));
  }
  std::vector<int> sorted = depths;
  std::ranges::sort(sorted);
  const int margin = std::max(kLeastMargin, sorted[std::min(kLeastRows, pixels.height()) - 1] + 1);
  std::vector<int> rows;
  for (int y = 0; y < pixels.height(); ++y) {
    if (depths[y] < margin) rows.push_back(y);
  }
  return rows;
}

/// A picture whose row `i` is row `rows[i]` of `pixels`.
Pixmap pick_rows(const Pixmap& pixels, const std::vector<int>& rows) {
  Pixmap picked({pixels.width(), static_cast<int>(rows.size())}, pixels.channels());
  for (int y = 0; y < picked.height(); ++y) {
    std::copy_n(pixels.row(rows[y]), pixels.width() * pixels.channels(), picked.row(y));
  }
  return picked;
}

/// Spreads a `map` of the `rows` of `source` over all of them. A row that was left out is like the
/// one before it, as within the stems of large letters; but a blank one has no text.
Pixmap restore_rows(const Pixmap& map, const std::vector<int>& rows, const Pixmap& source) {
  Pixmap whole({map.width(), source.height()}, 1, 0);
  for (int i = 0; i < map.height(); ++i) {
    int end = i + 1 < map.height() ? rows[i + 1] : source.height();
    if (end > rows[i] + 1 && is_blank(source.view(0, rows[i], {source.width(), 1})))
      end = rows[i] + 1;
    for (int y = rows[i]; y < end; ++y) std::copy_n(map.row(i), map.width(), whole.row(y));
  }
  return whole;
}

Pixmap transposed(const Pixmap& pixels) { return oriented(pixels, {.transpose = true}); }

/// In overlapping tiles, so that memory does not grow with the page.
Pixmap tiled_probabilities(const ImageModel& detector, const Pixmap& pixels) {
  constexpr int kLargestTile = 1280;
  constexpr int kOverlap = 48;
  const auto share = [](int length) {
    const int tiles = (length + kLargestTile - 1) / kLargestTile;
    return (length + tiles - 1) / tiles;
  };
  const Size step{share(pixels.width()), share(pixels.height())};
  Pixmap result(pixels.size(), 1);
  for (int y = 0; y < pixels.height(); y += step.height) {
    for (int x = 0; x < pixels.width(); x += step.width) {
      const int left = std::min(x, kOverlap);
      const int top = std::min(y, kOverlap);
      const Pixmap tile = pixels.view(x - left, y - top,
                                      {left + step.width + kOverlap, top + step.height + kOverlap});
      const Pixmap own =
          core_probabilities(detector, tile, engine::Precision::quick).view(left, top, step);
      for (int row = 0; row < own.height(); ++row) {
        std::copy_n(own.row(row), own.width(), result.row(y + row) + x);
      }
    }
  }
  return result;
}

/// The detector finds light print on a dark page far less well than its negative.
Pixmap dark_on_light(const Pixmap& pixels) {
  const int length = pixels.width() * pixels.channels();
  std::array<std::int64_t, 256> counts{};
  for (int y = 0; y < pixels.height(); y += 4) {
    for (int x = 0; x < length; x += 4) ++counts[pixels.row(y)[x]];
  }
  const std::int64_t dark = std::reduce(counts.begin(), counts.begin() + 144);
  if (dark * 4 < 3 * std::reduce(counts.begin(), counts.end())) return pixels;
  Pixmap negative = pixels.clone();
  for (int y = 0; y < pixels.height(); ++y) {
    for (std::uint8_t& value : std::span(negative.row(y), length)) value = 255 - value;
  }
  return negative;
}

}  // namespace

bool is_blank(const Pixmap& pixels) {
  const int channels = pixels.channels();
  for (int y = 0; y < pixels.height(); ++y) {
    for (int x = 0; x < pixels.width() * channels; x += channels) {
      if (!alike(pixels.row(0), pixels.row(y) + x, channels)) return false;
    }
  }
  return true;
}

Pixmap page_probabilities(const ImageModel& detector, const Pixmap& page) {
  const std::vector<int> rows = busy_rows(page);
  const Pixmap sideways = transposed(pick_rows(page, rows));
  const std::vector<int> columns = busy_rows(sideways);
  const Pixmap busy = transposed(pick_rows(sideways, columns));
  const Pixmap map = tiled_probabilities(detector, dark_on_light(busy));
  return restore_rows(transposed(restore_rows(transposed(map), columns, sideways)), rows, page);
}

}  // namespace octavo

#include "ocr/line_finder.hpp"

#include "imaging/resize.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

/// The rows of a picture that are worth looking at: all but the middle of each long stretch in
/// which nothing changes, as in a margin or between the sides of a frame.
std::vector<int> busy_rows(const Pixmap& pixels) {
  const int kMargin = 12;
  const int kNoise = 12;
  const int length = pixels.width() * pixels.channels();
  const auto alike = [&](int a, int b) {
    return std::equal(pixels.row(a), pixels.row(a) + length, pixels.row(b),
                      [&](int p, int q) { return std::abs(p - q) <= kNoise; });
  };
  std::vector<int> rows;
  for (int start = 0, end = 1; start < pixels.height(); start = end++) {
    while (end < pixels.height() && alike(start, end)) ++end;
    for (int y = start; y < end; ++y) {
      if (y < start + kMargin || y >= end - kMargin) rows.push_back(y);
    }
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

/// Undoes `pick_rows`: a row that was left out is like the one before it.
Pixmap restore_rows(const Pixmap& picked, const std::vector<int>& rows, int height) {
  std::vector<int> sources(height);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const int end = i + 1 < rows.size() ? rows[i + 1] : height;
    std::fill(sources.begin() + rows[i], sources.begin() + end, static_cast<int>(i));
  }
  return pick_rows(picked, sources);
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
      const Pixmap own = core_probabilities(detector, tile,
                                            0 ? engine::Precision::quick : engine::Precision::exact)
                             .view(left, top, step);
      for (int row = 0; row < own.height(); ++row) {
        std::copy_n(own.row(row), own.width(), result.row(y + row) + x);
      }
    }
  }
  return result;
}

Pixmap probabilities(const ImageModel& detector, const Pixmap& pixels) {
  const std::vector<int> rows = busy_rows(pixels);
  const Pixmap sideways = transposed(pick_rows(pixels, rows));
  const std::vector<int> columns = busy_rows(sideways);
  const Pixmap map = tiled_probabilities(detector, transposed(pick_rows(sideways, columns)));
  return restore_rows(transposed(restore_rows(transposed(map), columns, pixels.width())), rows,
                      pixels.height());
}

std::vector<TextRegion> detect(const ImageModel& detector, const Pixmap& page, double scale) {
  const auto scaled = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * scale)));
  };
  const Pixmap small = resize(page, {scaled(page.width()), scaled(page.height())});
  std::vector<TextRegion> regions = db_regions(probabilities(detector, small), {0.2, 0.4, 1.4, 2});
  for (TextRegion& region : regions) {
    const Rect rect = region.rect.padded(0.5);
    region.rect = {{(rect.centre.x + 0.5) * page.width() / small.width(),
                    (rect.centre.y + 0.5) * page.height() / small.height()},
                   rect.width / scale,
                   rect.height / scale,
                   rect.angle};
  }
  return regions;
}

}  // namespace

std::vector<TextRegion> find_text_lines(const ImageModel& detector, const Pixmap& page,
                                        double resolution) {
  (void)resolution;
  const double scale = 960.0 / std::max(page.width(), page.height());
  auto regions = detect(detector, page, scale);
  return regions;
}

}  // namespace octavo

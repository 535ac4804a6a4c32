#include "ocr/line_finder.hpp"

#include <numeric>

#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "imaging/resize.hpp"
#include "imaging/warp.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

constexpr int kCell = 8;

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
      const Pixmap own =
          core_probabilities(detector, tile,
                             double{0} ? engine::Precision::quick : engine::Precision::exact)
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

/// A grid over `small`, set wherever it has the many upright edges that print has at any size.
Pixmap textured_cells(const Pixmap& small) {
  constexpr int kLeastEdge = 20;
  constexpr int kLeastEdges = 12;
  const Pixmap grey = with_channels(small, Channels::grey);
  Pixmap cells({(grey.width() - 1) / kCell, grey.height() / kCell}, 1);
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0; x < cells.width(); ++x) {
      int edges = 0;
      for (int row = y * kCell; row < (y + 1) * kCell; ++row) {
        const std::uint8_t* at = grey.row(row) + static_cast<std::ptrdiff_t>(x) * kCell;
        for (int i = 0; i < kCell; ++i) edges += std::abs(at[i] - at[i + 1]) >= kLeastEdge ? 1 : 0;
      }
      cells.row(y)[x] = edges >= kLeastEdges ? 255 : 0;
    }
  }
  return cells;
}

/// Sets the cells that the upright bounds of `rect` touch.
void paint(Pixmap& cells, const Rect& rect, std::uint8_t value) {
  const Bounds bounds = bounds_of(rect.corners());
  const auto cell = [](double pixel) { return static_cast<int>(std::max(pixel, 0.0) / kCell); };
  const int left = cell(bounds.left);
  const int top = cell(bounds.top);
  Pixmap part =
      cells.view(left, top, {cell(bounds.right) + 1 - left, cell(bounds.bottom) + 1 - top});
  for (int y = 0; y < part.height(); ++y) std::fill_n(part.row(y), part.width(), value);
}

bool is_clear(const TextRegion& line) {
  return line.rect.height >= double{11.5} && line.score >= double{0.6};
}

/// The parts of `small` that may hold print too fine for it: unclear lines, and rows of texture
/// that no line explains. All else is painted over, so the detector skips it.
std::vector<Bounds> fine_parts(const Pixmap& small, const std::vector<TextRegion>& lines) {
  constexpr int kLeastCells = 4;
  Pixmap cells = textured_cells(small);
  for (const TextRegion& line : lines) {
    if (is_clear(line)) paint(cells, line.rect, 0);
  }
  std::vector<Bounds> parts;
  for (const TextRegion& line : lines) {
    if (!is_clear(line)) parts.push_back(bounds_of(line.rect.corners()));
  }
  for (const std::vector<Point>& patch : connected_parts(cells, 0.5)) {
    const Bounds b = bounds_of(patch);
    if (b.width() + 1 < kLeastCells) continue;
    parts.push_back({b.left * kCell, b.top * kCell, (b.right + 1) * kCell, (b.bottom + 1) * kCell});
  }
  return parts;
}

/// Bands across the page that hold all of `parts` with a margin, and do not overlap.
std::vector<Bounds> bands_around(std::vector<Bounds> parts) {
  constexpr double kMargin = 2 * kCell;
  std::ranges::sort(parts, {}, &Bounds::top);
  std::vector<Bounds> bands;
  for (const Bounds& part : parts) {
    const Bounds band = part.padded(kMargin);
    if (!bands.empty() && band.top <= bands.back().bottom) {
      bands.back() = bands.back().united(band);
    } else {
      bands.push_back(band);
    }
  }
  return bands;
}

/// The detector finds light print on a dark page far less well than its negative.
Pixmap dark_on_light(const Pixmap& pixels) {
  const int length = pixels.width() * pixels.channels();
  std::array<std::int64_t, 256> counts{};
  for (int y = 0; y < pixels.height(); y += 4) {
    for (int x = 0; x < length; x += 4) ++counts[pixels.row(y)[x]];
  }
  const std::int64_t dark = std::reduce(counts.begin(), counts.begin() + 144);
  if (dark * 4 < 3 * std::reduce(counts.begin(), counts.end()) || !double{1}) return pixels;
  Pixmap negative = pixels.clone();
  for (int y = 0; y < pixels.height(); ++y) {
    for (std::uint8_t& value : std::span(negative.row(y), length)) value = 255 - value;
  }
  return negative;
}

std::vector<TextRegion> detect(const ImageModel& detector, const Pixmap& page, double scale) {
  const Pixmap small = resize(page, scaled(page.size(), scale));
  std::vector<TextRegion> lines = db_regions(probabilities(detector, dark_on_light(small)),
                                             {double{0.2}, double{0.4}, double{1.4}, double{2}});
  // The regions run through the centres of their outer pixels.
  for (TextRegion& line : lines) {
    line.rect = line.rect.padded(0.5);
    line.rect.centre = line.rect.centre + Point{0.5, 0.5};
  }
  const Affine to_page = stretch(small.size(), page.size());
  const std::vector<Bounds> bands =
      scale < double{0.7} ? bands_around(fine_parts(small, lines)) : std::vector<Bounds>();
  if (!bands.empty()) std::erase_if(lines, std::not_fn(is_clear));
  std::vector<Box> known;
  for (TextRegion& line : lines) {
    line.rect = {to_page(line.rect.centre), line.rect.width / scale, line.rect.height / scale,
                 line.rect.angle};
    known.push_back(box_from_rect(line.rect));
  }
  const BoxIndex index(known);
  for (const Bounds& band : bands) {
    const Bounds b = bounds_of(to_page(band.corners()));
    const int left = std::max(static_cast<int>(b.left), 0);
    const int top = std::max(static_cast<int>(b.top), 0);
    const Pixmap part = page.view(left, top, whole_size(b.right - left, b.bottom - top));
    for (TextRegion line : detect(detector, part, scale * double{1.75})) {
      line.rect.centre = line.rect.centre + Point{1.0 * left, 1.0 * top};
      const Box box = box_from_rect(line.rect);
      double covered = 0;
      for (const std::size_t i : index.meeting(bounds_of(box))) covered += coverage(box, known[i]);
      if (covered < 0.5) lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

std::vector<TextRegion> find_text_lines(const ImageModel& detector, const Pixmap& page,
                                        double resolution) {
  const double least = resolution > 0 ? std::min(0.25, 75 / resolution) : 0.2;
  const double fitting = double{960} / std::max(page.width(), page.height());
  return detect(detector, page, std::clamp(fitting, least, 2.0));
}

}  // namespace octavo

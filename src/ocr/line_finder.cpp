#include "ocr/line_finder.hpp"

#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "imaging/resize.hpp"
#include "imaging/warp.hpp"
#include "ocr/page_map.hpp"

namespace octavo {
namespace {

/// PP-OCRv6's own thresholds.
constexpr DbOptions kDb{.binary_threshold = 0.2, .score_threshold = 0.4, .least_core = 2};
/// A little less than its own 1.4, since half a pixel is added on each side.
constexpr double kUnclipRatio = 1.3;
/// The detector stops short of the ends of lines that run up or down.
constexpr double kSidewaysGrowth = 0.4;
/// The first look's long side. It makes a line of 7-point print on A4 just tall enough to be clear.
constexpr double kFirstSide = 960;
constexpr double kClearHeight = 11;
constexpr double kClearScore = 0.6;
/// Each further look is this much larger than the last, until the page's own pixels are in sight.
constexpr double kZoom = 1.75;
constexpr double kLastScale = 0.7;
/// The side of the squares in which texture is judged.
constexpr int kCell = 8;

bool is_clear(const TextRegion& line) {
  return line.rect.height >= kClearHeight && line.score >= kClearScore;
}

/// A grid over `small`, set wherever it has the many upright edges that print has at any size.
Pixmap textured_cells(const Pixmap& small) {
  constexpr int kLeastEdge = 20;  // Levels.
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

/// Clears the cells whose centres lie within `bounds`.
void clear_cells(Pixmap& cells, const Bounds& bounds) {
  const auto cell = [](double pixel) {
    return static_cast<int>(std::lround(std::max(pixel, 0.0) / kCell));
  };
  const int left = cell(bounds.left);
  const int top = cell(bounds.top);
  Pixmap part = cells.view(left, top, {cell(bounds.right) - left, cell(bounds.bottom) - top});
  for (int y = 0; y < part.height(); ++y) std::fill_n(part.row(y), part.width(), 0);
}

/// The parts of `small` that may hold print too fine for it: unclear lines, and runs of texture
/// that no line explains.
std::vector<Bounds> fine_parts(const Pixmap& small, const std::vector<TextRegion>& lines) {
  constexpr int kLeastCells = 4;
  Pixmap cells = textured_cells(small);
  std::vector<Bounds> parts;
  for (const TextRegion& line : lines) {
    const Bounds bounds = bounds_of(line.rect.corners());
    is_clear(line) ? clear_cells(cells, bounds) : parts.push_back(bounds);
  }
  for (const std::vector<Point>& patch : connected_parts(cells, 0.5)) {
    const Bounds b = bounds_of(patch);
    if (b.width() + 1 < kLeastCells) continue;
    parts.push_back({b.left * kCell, b.top * kCell, (b.right + 1) * kCell, (b.bottom + 1) * kCell});
  }
  return parts;
}

/// The rows from `top` to `bottom`. A band spans the page, since fine print is often noticed only
/// in part.
struct Band {
  double top;
  double bottom;
};

/// Bands that hold all of `parts` with a margin, and do not overlap.
std::vector<Band> bands_around(std::vector<Bounds> parts) {
  constexpr double kMargin = 1.5 * kCell;
  std::ranges::sort(parts, {}, &Bounds::top);
  std::vector<Band> bands;
  for (const Bounds& part : parts) {
    if (bands.empty() || part.top - kMargin > bands.back().bottom) {
      bands.push_back({std::max(part.top - kMargin, 0.0), 0});
    }
    bands.back().bottom = std::max(bands.back().bottom, part.bottom + kMargin);
  }
  return bands;
}

/// Drops each of `lines` whose middle lies within `others` by this `share`. Not its edges, since in
/// close print those lie within its neighbours. With `keep_words`, a line stays if a word's length
/// of it would be lost.
void drop_covered(std::vector<TextRegion>& lines, const std::vector<TextRegion>& others,
                  double share, bool keep_words = false) {
  constexpr double kWordLength = 2.5;  // In heights.
  std::vector<Box> covers(others.size());
  std::ranges::transform(others, covers.begin(), box_from_rect, &TextRegion::rect);
  const BoxIndex index(covers);
  std::erase_if(lines, [&](const TextRegion& line) {
    Rect middle = line.rect;
    middle.height /= 3;
    const Box box = box_from_rect(middle);
    double covered = 0;
    for (const std::size_t i : index.meeting(bounds_of(box))) covered += coverage(box, covers[i]);
    const double lost = (1 - covered) * line.rect.width / line.rect.height;
    return covered >= share && (!keep_words || lost <= kWordLength);
  });
}

std::vector<TextRegion> detect(const ImageModel& detector, const Pixmap& page, double scale) {
  const Pixmap small = resize(page, scaled(page.size(), scale));
  std::vector<TextRegion> lines = db_cores(page_probabilities(detector, small), kDb);
  for (TextRegion& line : lines) {  // The halves lead from the centres of pixels to their edges.
    line.rect = line.rect.padded(db_growth(line.rect, kUnclipRatio) + 0.5);
    line.rect.centre = line.rect.centre + Point{0.5, 0.5};
    if (std::abs(line.rect.angle) > 45) line.rect.width += kSidewaysGrowth * line.rect.height;
  }
  const bool last = scale >= kLastScale;
  const std::vector<Band> bands =
      bands_around(last ? std::vector<Bounds>() : fine_parts(small, lines));
  const auto clear = std::ranges::stable_partition(lines, is_clear).begin() - lines.begin();
  const Affine to_page = stretch(small.size(), page.size());
  for (TextRegion& line : lines) {
    const Rect& rect = line.rect;
    line.rect = {to_page(rect.centre), rect.width / scale, rect.height / scale, rect.angle};
  }

  std::vector<TextRegion> finer;
  for (const Band& band : bands) {
    const auto top = static_cast<int>(band.top * to_page.d);
    const Pixmap part = page.view(0, top, whole_size(page.width(), band.bottom * to_page.d - top));
    for (TextRegion& line : detect(detector, part, scale * kZoom)) {
      line.rect.centre.y += top;
      finer.push_back(line);
    }
  }
  // Clear lines stand, unless they prove to be fragments. Unclear ones yield to any closer view.
  std::vector<TextRegion> unclear(lines.begin() + clear, lines.end());
  lines.resize(clear);
  drop_covered(finer, lines, 0.7, true);
  drop_covered(lines, finer, 0.5);
  drop_covered(unclear, finer, 0.1);
  lines.insert(lines.end(), unclear.begin(), unclear.end());
  lines.insert(lines.end(), finer.begin(), finer.end());
  return lines;
}

/// The detector breaks large print into pieces that overlap, and would have a letter read twice.
std::vector<TextRegion> joined(std::vector<TextRegion> lines, double scale) {
  constexpr double kLargeHeight = 32;
  const auto large = std::ranges::stable_partition(
      lines, [&](const TextRegion& line) { return line.rect.height * scale < kLargeHeight; });
  std::ranges::sort(large, {}, [](const TextRegion& line) { return line.rect.centre.x; });
  std::vector<Box> pieces;
  for (const auto& [rect, score] : large) {
    pieces.push_back(with_text_of({.score = score}, box_from_rect(rect)));
  }
  lines.erase(large.begin(), large.end());
  for (const Box& line : merge_overlapping(pieces, 0, {.offset = 0.3})) {
    lines.push_back({rect_of(line), line.score});
  }
  return lines;
}

}  // namespace

std::vector<TextRegion> find_text_lines(const ImageModel& detector, const Pixmap& page,
                                        double resolution) {
  // However large the page, its print must leave a trace for a further look to follow.
  constexpr double kLeastScale = 0.25;
  constexpr double kLeastResolution = 75;
  constexpr double kMostScale = 2;
  const double least =
      resolution > 0 ? std::min(kLeastScale, kLeastResolution / resolution) : kLeastScale;
  const double fitting = kFirstSide / std::max(page.width(), page.height());
  const double scale = std::clamp(fitting, least, kMostScale);
  // On bare paper the detector now and then sees a speck, in which a recogniser would see a letter.
  const auto is_bare = [&](const TextRegion& line) {
    const Bounds b = bounds_of(line.rect.corners());
    return is_blank(page.view(static_cast<int>(b.left), static_cast<int>(b.top),
                              {static_cast<int>(b.width()), static_cast<int>(b.height())}));
  };
  // A lone line may be too large for it to see at first.
  for (const double look : {scale, scale / 2}) {
    std::vector<TextRegion> lines = detect(detector, page, look);
    std::erase_if(lines, is_bare);
    if (!lines.empty()) return joined(std::move(lines), look);
  }
  return {};
}

}  // namespace octavo

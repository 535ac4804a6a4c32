#include "ocr/db.hpp"

#include <cstring>
#include <numeric>

#include "base/fail.hpp"

namespace octavo {
namespace {

/// The pixels from `first` to `last` of a row, all above the threshold.
struct Run {
  int y;
  int first;
  int last;
  std::size_t parent;  ///< An earlier run of the same core, or this one if it is the first.
};

std::size_t root_of(std::vector<Run>& runs, std::size_t run) {
  while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
  return run;
}

/// The mean over `quad` and its edges, with its corners moved to whole pixels as ScaleDP does.
double mean_probability(const Pixmap& map, Quad quad) {
  for (Point& corner : quad) corner = {std::floor(corner.x + 1e-4), std::floor(corner.y + 1e-4)};
  const Bounds bounds = bounds_of(quad);
  double sum = 0;
  double count = 0;
  const int bottom = std::min(static_cast<int>(bounds.bottom), map.height() - 1);
  for (int y = std::max(static_cast<int>(bounds.top), 0); y <= bottom; ++y) {
    double left = bounds.right;
    double right = bounds.left;
    for (std::size_t i = 0; i < quad.size(); ++i) {
      const Point a = quad[i];
      const Point b = quad[(i + 1) % quad.size()];
      if (y < std::min(a.y, b.y) || y > std::max(a.y, b.y)) continue;
      for (const double edge : {y - 0.499, y + 0.499}) {
        const double share = a.y == b.y ? 0 : std::clamp((edge - a.y) / (b.y - a.y), 0.0, 1.0);
        left = std::min(left, a.x + (b.x - a.x) * share);
        right = std::max(right, a.x + (b.x - a.x) * share);
      }
    }
    const auto first = std::max(std::lround(left), 0L);
    const auto last = std::min<long>(std::lround(right), map.width() - 1);
    if (first > last) continue;
    sum += std::accumulate(map.row(y) + first, map.row(y) + last + 1, 0);
    count += static_cast<double>(last + 1 - first);
  }
  return count == 0 ? 0 : sum / count / 255;
}

}  // namespace

Pixmap padded_with_white(const Pixmap& pixels, Size size) {
  if (pixels.size() == size) return pixels;
  Pixmap result(size, pixels.channels(), 255);
  for (int y = 0; y < pixels.height(); ++y) {
    std::copy_n(pixels.row(y), pixels.width() * pixels.channels(), result.row(y));
  }
  return result;
}

Pixmap core_probabilities(const ImageModel& detector, const Pixmap& pixels,
                          engine::Precision precision) {
  const auto whole = [](int length) { return (length + kDbStride - 1) / kDbStride * kDbStride; };
  const Size size{whole(pixels.width()), whole(pixels.height())};
  constexpr float kLevels = 255.99F;  // So that truncating shares the range evenly among them.
  Pixmap result(size, 1);
  detector.run(padded_with_white(pixels, size), precision, [&](const engine::Map& map) {
    if (Size{map.width, map.height} != size || map.channels != 1) {
      fail("The model is no text detector: it does not give a probability for each pixel.");
    }
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; x += kDbStride) {
        // Through arrays of a fixed length, which compilers turn into vector code.
        std::array<int, kDbStride> levels{};
        std::array<std::uint8_t, kDbStride> bytes{};
        const float* values = map.row(y) + x;
        for (int i = 0; i < kDbStride; ++i) levels[i] = static_cast<int>(values[i] * kLevels);
        for (int i = 0; i < kDbStride; ++i) bytes[i] = levels[i];
        std::ranges::copy(bytes, result.row(y) + x);
      }
    }
  });
  return result.view(0, 0, pixels.size());
}

std::vector<std::vector<Point>> connected_parts(const Pixmap& map, double threshold) {
  const auto inside = [level = static_cast<int>(threshold * 255)](int value) {
    return value > level;
  };
  std::vector<Run> runs;
  std::size_t above = 0;  // The first run of the row above that a later run may touch.
  for (int y = 0; y < map.height(); ++y) {
    const std::size_t row_start = runs.size();
    const std::uint8_t* const row = map.row(y);
    const std::uint8_t* const end = row + map.width();
    for (const std::uint8_t* at = row; (at = std::find_if(at, end, inside)) != end;) {
      const auto first = static_cast<int>(at - row);
      at = std::find_if_not(at, end, inside);
      const auto last = static_cast<int>(at - row) - 1;
      runs.push_back({y, first, last, runs.size()});
      while (above < row_start && runs[above].last < first - 1) ++above;
      for (std::size_t i = above; i < row_start && runs[i].first <= last + 1; ++i) {
        const std::size_t a = root_of(runs, i);
        const std::size_t b = root_of(runs, runs.size() - 1);
        runs[std::max(a, b)].parent = std::min(a, b);
      }
    }
    above = row_start;
  }
  std::vector<std::vector<Point>> cores;
  std::vector<std::size_t> places(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::size_t root = root_of(runs, i);
    if (root == i) {
      places[i] = cores.size();
      cores.emplace_back();
    }
    for (const int x : {runs[i].first, runs[i].last}) {
      cores[places[root]].push_back({1.0 * x, 1.0 * runs[i].y});
    }
  }
  return cores;
}

std::vector<TextRegion> db_cores(const Pixmap& probabilities, const DbOptions& options) {
  std::vector<TextRegion> regions;
  for (const std::vector<Point>& points :
       connected_parts(probabilities, options.binary_threshold)) {
    const Rect core = min_area_rect(points);
    if (core.height < options.least_core) continue;
    const double score = mean_probability(probabilities, core.corners());
    if (score >= options.score_threshold) regions.push_back({core, score});
  }
  return regions;
}

}  // namespace octavo

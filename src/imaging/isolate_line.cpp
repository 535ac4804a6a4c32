#include "imaging/isolate_line.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace octavo {
namespace {

/// Fewer whole letters than this, above or below a line, are no second line.
constexpr int kFewestLetters = 3;

struct Pixel {
  int x;
  int y;
};

/// Ink that hangs together.
struct Blot {
  std::vector<Pixel> pixels;
  int top = 0;
  int bottom = 0;  ///< Its last row.
};

void for_neighbours(Pixel at, Size size, auto visit) {
  for (int y = std::max(0, at.y - 1); y <= std::min(size.height - 1, at.y + 1); ++y) {
    for (int x = std::max(0, at.x - 1); x <= std::min(size.width - 1, at.x + 1); ++x) visit(x, y);
  }
}

/// Takes the blots out of `mask`.
std::vector<Blot> take_blots(Pixmap& mask) {
  std::vector<Blot> blots;
  for (int top = 0; top < mask.height(); ++top) {
    for (int start = 0; start < mask.width(); ++start) {
      if (mask.row(top)[start] == 0) continue;
      Blot& blot = blots.emplace_back(Blot{.top = top});
      const auto take = [&](int x, int y) {
        if (mask.row(y)[x] == 0) return;
        mask.row(y)[x] = 0;
        blot.pixels.push_back({x, y});
        blot.bottom = std::max(blot.bottom, y);
      };
      take(start, top);
      for (std::size_t done = 0; done < blot.pixels.size();) {
        for_neighbours(blot.pixels[done++], mask.size(), take);
      }
    }
  }
  return blots;
}

}  // namespace

IsolatedLine isolate_line(const Pixmap& grey) {
  Pixmap line = grey.clone();
  const int height = line.height();
  std::vector<std::uint8_t> values(line.row(0), line.row(height));
  const auto median = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, median);
  const std::uint8_t paper = *median;
  const auto [darkest, lightest] = std::ranges::minmax(values);
  const int contrast = std::max(paper - darkest, lightest - paper);

  Pixmap mask(line.size(), 1);
  std::transform(line.row(0), line.row(height), mask.row(0),
                 [&](int value) { return 5 * std::abs(value - paper) > 2 * contrast; });
  const std::vector<Blot> blots = take_blots(mask);

  // The line is as tall as most of what crosses the middle; rules and touching letters are taller.
  std::vector<int> tops;
  std::vector<int> bottoms;
  for (const Blot& blot : blots) {
    if (blot.top > height / 2 || blot.bottom < height / 2) continue;
    tops.push_back(blot.top);
    bottoms.push_back(blot.bottom);
  }
  if (tops.empty()) return {line, true};
  std::ranges::sort(tops);
  std::ranges::sort(bottoms);
  const int top = tops[tops.size() / 2];
  const int bottom = bottoms[bottoms.size() / 2];
  const auto gap = [&](const Blot& blot) { return std::max(top - blot.bottom, blot.top - bottom); };
  const auto is_cut = [&](const Blot& blot) { return blot.top == 0 || blot.bottom == height - 1; };
  // An accent is smaller than this, and over a capital lies less far above the small letters.
  const double letter = 0.65 * (bottom - top);
  const bool several = std::ranges::count_if(blots, [&](const Blot& blot) {
                         return gap(blot) > 0 && !is_cut(blot) && blot.bottom - blot.top > letter;
                       }) >= kFewestLetters;
  for (const Blot& blot : blots) {
    if (is_cut(blot) ? gap(blot) > 0 : !several && gap(blot) > letter) {
      for (const Pixel& pixel : blot.pixels) {
        for_neighbours(pixel, line.size(), [&](int x, int y) { line.row(y)[x] = paper; });
      }
    }
  }
  return {line, several};
}

}  // namespace octavo

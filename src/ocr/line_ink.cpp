#include "ocr/line_ink.hpp"

#include <numeric>

#include "imaging/resize.hpp"

namespace octavo {
namespace {

/// Otsu's split of the grey levels. The ink is the side that the top and bottom rows show less of.
std::array<std::uint8_t, 256> ink_levels(const Pixmap& grey) {
  std::array<double, 256> counts{};
  for (int y = 0; y < grey.height(); y += 3) {
    for (int x = y % 2; x < grey.width(); x += 2) ++counts[grey.row(y)[x]];
  }
  double count = 0;
  double sum = 0;
  for (int level = 0; level < 256; ++level) count += counts[level], sum += level * counts[level];
  double dark = 0;
  double dark_sum = 0;
  double best = 0;
  double split = -1;
  double dark_share = 0;
  for (int level = 0; level < 256; ++level) {
    dark += counts[level];
    dark_sum += level * counts[level];
    if (dark == 0 || dark == count) continue;
    const double low = dark_sum / dark;
    const double high = (sum - dark_sum) / (count - dark);
    if (const double spread = dark * (count - dark) * (high - low) * (high - low); spread > best) {
      best = spread;
      split = (low + high) / 2;
      dark_share = dark / count;
    }
  }
  std::array<std::uint8_t, 256> ink{};
  for (int level = 0; level < 256; ++level) ink[level] = (level <= split) == (dark_share < 0.55);
  return ink;
}

}  // namespace

LineInk::LineInk(const Pixmap& line) : inked_(line.width()), bottom_(line.height()) {
  const Pixmap grey = with_channels(line, Channels::grey);
  const std::array<std::uint8_t, 256> ink = ink_levels(grey);
  const int width = grey.width();
  const int height = grey.height();
  std::vector<int> filled(height);
  std::vector<int> strokes(height);
  for (int y = 0; y < height; ++y) {
    int before = 0, count = 0, starts = 0;
    for (const std::uint8_t level : std::span(grey.row(y), width)) {
      count += ink[level];
      starts += ink[level] > before;
      before = ink[level];
    }
    filled[y] = count;
    strokes[y] = starts;
  }
  // From the busiest row near the middle, out to the blank that parts this line from the next.
  const auto busiest = std::max_element(strokes.begin() + height / 3, strokes.end() - height / 3);
  if (*busiest == 0) return;
  strokes_ = *busiest;
  const int middle = static_cast<int>(busiest - strokes.begin());
  const auto edge = [&](int step) {
    int last = middle;
    for (int y = middle + step; y >= 0 && y < height && filled[y] > 0; y += step) {
      if (filled[y] <= filled[last] * 1.5 + 2 || strokes[last] * 4 > strokes_ || y != last + step)
        last = y;
      else
        break;
    }
    return last;
  };
  top_ = edge(-1);
  bottom_ = edge(1) + 1;
  std::vector<std::uint8_t> counts(width);
  for (int y = top_; y < bottom_; ++y) {
    // A rule or an underline would join all the words.
    if (filled[y] > 4 * strokes[y] * height / 4) continue;
    for (int x = 0; x < width; ++x) counts[x] += ink[grey.row(y)[x]];
  }
  for (int x = 0; x < width; ++x) inked_[x] = counts[x] > 1;
}

LineInk::Gap LineInk::widest_gap(double from, double to) const {
  const int width = static_cast<int>(inked_.size());
  const int end = std::clamp(static_cast<int>(to), 0, width);
  const int halfway = std::clamp(static_cast<int>((from + to) / 2), 0, width);
  Gap widest{halfway, halfway};
  for (int x = std::max(static_cast<int>(from), 0); x < end; ++x) {
    Gap gap{x, x};
    while (gap.end < end && !inked_[gap.end]) ++gap.end;
    if (gap.width() > widest.width()) widest = gap;
    x = gap.end;
  }
  return widest;
}

Bounds LineInk::bounds(int begin, int end) const {
  int left = begin;
  int right = end;
  while (left < right && !inked_[left]) ++left;
  while (left < right && !inked_[right - 1]) --right;
  if (left == right) left = begin, right = end;
  const double pad = 0.1 * (bottom_ - top_);
  const double xpad = 0.05 * (bottom_ - top_);
  return {left - xpad, top_ - pad, right + xpad, bottom_ + pad};
}

}  // namespace octavo

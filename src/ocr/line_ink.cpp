#include "ocr/line_ink.hpp"

#include <tuple>
#include <utility>

#include "imaging/resize.hpp"

namespace octavo {
namespace {

/// For each grey level, 1 if it is ink: the rarer side of Otsu's split.
std::array<std::uint8_t, 256> ink_levels(const Pixmap& grey) {
  constexpr double kBoldest = 0.55;  // The most of a line that dark letters fill.
  std::array<double, 256> counts{};
  for (int y = 0; y < grey.height(); y += 3) {
    for (int x = y % 2; x < grey.width(); x += 2) ++counts[grey.row(y)[x]];
  }
  double count = 0;
  double sum = 0;
  for (int level = 0; level < 256; ++level) {
    count += counts[level];
    sum += level * counts[level];
  }
  double dark = 0;
  double dark_sum = 0;
  double best = 0;
  double split = -1;
  bool dark_ink = true;
  for (int level = 0; level < 256; ++level) {
    dark += counts[level];
    dark_sum += level * counts[level];
    if (dark == 0 || dark == count) continue;
    const double low = dark_sum / dark;
    const double high = (sum - dark_sum) / (count - dark);
    if (const double spread = dark * (count - dark) * (high - low) * (high - low); spread > best) {
      best = spread;
      split = (low + high) / 2;
      dark_ink = dark < kBoldest * count;
    }
  }
  std::array<std::uint8_t, 256> ink{};
  for (int level = 0; level < 256; ++level) ink[level] = (level <= split) == dark_ink ? 1 : 0;
  return ink;
}

struct Pixel {
  int x;
  int y;
};

/// Takes the ink that is connected to `start` out of `mask`, and returns it.
std::vector<Pixel> take_blot(Pixmap& mask, Pixel start) {
  std::vector<Pixel> blot{start};
  mask.row(start.y)[start.x] = 0;
  for (std::size_t i = 0; i < blot.size(); ++i) {
    const Pixel at = blot[i];
    for (int y = std::max(at.y - 1, 0); y < std::min(at.y + 2, mask.height()); ++y) {
      for (int x = std::max(at.x - 1, 0); x < std::min(at.x + 2, mask.width()); ++x) {
        if (std::exchange(mask.row(y)[x], 0) != 0) blot.push_back({x, y});
      }
    }
  }
  return blot;
}

/// The mean colour of what is not ink.
std::array<std::uint8_t, 3> paper_colour(const Pixmap& crop, const Pixmap& grey,
                                         const std::array<std::uint8_t, 256>& ink) {
  std::array<int, 3> sums{};
  int count = 0;
  for (int y = 0; y < crop.height(); y += 5) {
    for (int x = 0; x < crop.width(); x += 5) {
      if (ink[grey.row(y)[x]] != 0) continue;
      for (int c = 0; c < crop.channels(); ++c) sums[c] += crop.row(y)[x * crop.channels() + c];
      ++count;
    }
  }
  std::array<std::uint8_t, 3> mean{};
  for (int c = 0; c < 3; ++c) mean[c] = sums[c] / std::max(count, 1);
  return mean;
}

struct RowInk {
  int pixels = 0;
  int strokes = 0;
};

/// The line's last row, going by `step` from `middle`: before a blank row, or before the ink has
/// dwindled to stems and then swells into a rule or the next line.
int outermost_row(const std::vector<RowInk>& rows, int middle, int step) {
  int last = middle;
  for (int y = middle + step; y >= 0 && y < std::ssize(rows) && rows[y].pixels > 0; y += step) {
    const bool dwindled = 4 * rows[last].strokes <= rows[middle].strokes;
    if (dwindled && rows[y].pixels > 1.5 * rows[last].pixels + 2) break;
    last = y;
  }
  return last;
}

}  // namespace

Pixmap without_neighbours(const Pixmap& crop, int headroom) {
  const Size size{crop.width(), crop.height() - 2 * headroom};
  const Pixmap grey = with_channels(crop, Channels::grey);
  const std::array<std::uint8_t, 256> ink = ink_levels(grey.view(0, headroom, size));
  const std::array<std::uint8_t, 3> paper = paper_colour(crop, grey, ink);
  Pixmap line = crop.view(0, headroom, size).clone();
  // Ink that reaches this far in may be joined to the line's own letters.
  Pixmap mask({size.width, headroom + size.height / 3}, 1);
  for (const bool from_top : {true, false}) {
    const auto row_at = [&](int depth) { return from_top ? depth : crop.height() - 1 - depth; };
    for (int depth = 0; depth < mask.height(); ++depth) {
      std::transform(grey.row(row_at(depth)), grey.row(row_at(depth)) + size.width, mask.row(depth),
                     [&](std::uint8_t level) { return ink[level]; });
    }
    for (int start = 0; start < size.width; ++start) {
      if (mask.row(0)[start] == 0) continue;
      const std::vector<Pixel> blot = take_blot(mask, {start, 0});
      if (std::ranges::max(blot, {}, &Pixel::y).y + 1 == mask.height()) continue;
      for (const Pixel& at : blot) {
        if (at.y + 1 < headroom) continue;
        // With its soft edge.
        Pixmap patch = line.view(at.x - 1, row_at(at.y) - headroom - 1, {3, 3});
        for (int y = 0; y < patch.height(); ++y) {
          for (int i = 0; i < patch.width() * line.channels(); ++i)
            patch.row(y)[i] = paper[i % line.channels()];
        }
      }
    }
  }
  return line;
}

LineInk::LineInk(const Pixmap& line) : inked_(line.width()), bottom_(line.height()) {
  const Pixmap grey = with_channels(line, Channels::grey);
  const std::array<std::uint8_t, 256> ink = ink_levels(grey);
  const int width = grey.width();
  const int height = grey.height();
  std::vector<RowInk> rows(height);
  for (int y = 0; y < height; ++y) {
    RowInk row;
    int before = 0;
    for (const std::uint8_t level : std::span(grey.row(y), width)) {
      row.pixels += ink[level];
      row.strokes += ink[level] & ~before;
      before = ink[level];
    }
    rows[y] = row;
  }
  const auto busiest = std::ranges::max_element(rows.begin() + height / 3, rows.end() - height / 3,
                                                {}, &RowInk::strokes);
  strokes_ = busiest->strokes;
  if (strokes_ == 0) return;
  const auto middle = static_cast<int>(busiest - rows.begin());
  top_ = outermost_row(rows, middle, -1);
  bottom_ = outermost_row(rows, middle, 1) + 1;
  std::vector<std::uint8_t> counts(width);
  for (int y = top_; y < bottom_; ++y) {
    if (rows[y].pixels > rows[y].strokes * height) continue;  // A rule would join all the words.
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

int LineInk::end_of_ink(int column, int limit) const {
  while (column < limit && inked_[column]) ++column;
  while (column > limit && inked_[column - 1]) --column;
  return column;
}

Bounds LineInk::bounds(int begin, int end) const {
  int left = begin;
  int right = end;
  while (left < right && !inked_[left]) ++left;
  while (left < right && !inked_[right - 1]) --right;
  if (left >= right) std::tie(left, right) = std::minmax(begin, end);
  // Room for the soft edges of strokes, and for accents.
  const double margin = 0.1 * (bottom_ - top_);
  return {left - margin / 2, top_ - margin, right + margin / 2, bottom_ + margin};
}

}  // namespace octavo

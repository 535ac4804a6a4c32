#include "imaging/ink.hpp"

#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "imaging/warp.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

constexpr int kLeastContrast = 24;
/// The paper is sampled on the rings of pixels at this distance from the box, and one less.
constexpr int kRing = 3;

/// Whole pixels on each side of a box, in its own frame.
struct Margins {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

Rect grown(const Rect& rect, const Margins& by) {
  return {rect.to_page()(Point{(by.right - by.left) / 2.0, (by.bottom - by.top) / 2.0}),
          rect.width + by.left + by.right, rect.height + by.top + by.bottom, rect.angle};
}

/// How far box `i` may grow.
Margins room_for(std::span<const Box> boxes, std::size_t i, const BoxIndex& index, Size page,
                 const InkLimits& limits) {
  const Box& box = boxes[i];
  const int along = static_cast<int>(limits.along * box.height);
  const int across = static_cast<int>(limits.across * box.height);
  Margins room{along, across, along, across};
  const auto cap = [](int& side, double at) {
    side = static_cast<int>(std::clamp<double>(at, 0, side));
  };

  const Affine to_box = rect_of(box).to_page().inverse();
  const Point half{box.width / 2.0, box.height / 2.0};
  for (const std::size_t j : index.meeting(bounds_of(box).padded(2.0 * std::max(along, across)))) {
    const Bounds other = bounds_of(to_box(corners(boxes[j])));
    const Point centre = to_box(rect_of(boxes[j]).centre);
    const double shared = std::min(other.bottom, half.y) - std::max(other.top, -half.y);
    if (shared >= std::min(half.y, other.height() / 2)) {
      if (centre.x < -half.x) cap(room.left, (-half.x - other.right) / 2);
      if (centre.x > half.x) cap(room.right, (other.left - half.x) / 2);
    }
    if (other.left < half.x && other.right > -half.x) {
      if (centre.y < -half.y) cap(room.top, (-half.y - other.bottom) / 2);
      if (centre.y > half.y) cap(room.bottom, (other.top - half.y) / 2);
    }
  }
  const Bounds sheet =
      bounds_of(to_box(Bounds{0, 0, 1.0 * page.width, 1.0 * page.height}.corners()));
  cap(room.left, -half.x - sheet.left);
  cap(room.top, -half.y - sheet.top);
  cap(room.right, sheet.right - half.x);
  cap(room.bottom, sheet.bottom - half.y);
  return room;
}

int quantile(std::vector<int> values, double share) {
  const auto at = values.begin() + static_cast<int>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// A box and its surroundings, straightened. The box's top left pixel is (0, 0).
class Patch {
 public:
  Patch(const Pixmap& page, const Box& box, const Margins& room)
      : size_{box.width, box.height},
        margins_{room.left + kRing, room.top + kRing, room.right + kRing, room.bottom + kRing},
        pixels_(straighten(page, grown(rect_of(box), margins_)).pixels),
        paper_(measure_paper()),
        contrast_(measure_contrast()) {}

  bool has_ink() const { return contrast_ >= kLeastContrast; }

  /// The inked pixels from (`left`, `top`) up to, and without, (`right`, `bottom`).
  int count_ink(int left, int top, int right, int bottom) const {
    const int threshold = std::max(kLeastContrast, (contrast_ + 1) / 2);
    int count = 0;
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) count += std::abs(at(x, y) - paper_) >= threshold ? 1 : 0;
    }
    return count;
  }

 private:
  int at(int x, int y) const { return pixels_.row(y + margins_.top)[x + margins_.left]; }

  int measure_paper() const {
    std::vector<int> ring;
    for (const int out : {kRing - 1, kRing}) {
      const int right = size_.width - 1 + out;
      const int bottom = size_.height - 1 + out;
      for (int x = -out; x <= right; ++x) ring.insert(ring.end(), {at(x, -out), at(x, bottom)});
      for (int y = 1 - out; y < bottom; ++y) ring.insert(ring.end(), {at(-out, y), at(right, y)});
    }
    return quantile(std::move(ring), 0.5);
  }

  int measure_contrast() const {
    constexpr int kGrid = 20;
    std::vector<int> differences;
    for (int y = 0; y < size_.height; y += std::max(1, size_.height / kGrid)) {
      for (int x = 0; x < size_.width; x += std::max(1, size_.width / kGrid)) {
        differences.push_back(std::abs(at(x, y) - paper_));
      }
    }
    return quantile(std::move(differences), 0.95);
  }

  Size size_;
  Margins margins_;
  Pixmap pixels_;
  int paper_;
  int contrast_;
};

/// Moves a side out to the last inked step that it reaches over at most `gap` blank ones at a time.
void advance(int& side, int room, int gap, auto is_inked) {
  for (int step = side; step < room && step - side <= gap; ++step) {
    if (is_inked(step)) side = step + 1;
  }
}

Box fitted(const Pixmap& page, const Box& box, const Margins& room, double gap_ratio) {
  const Patch patch(page, box, room);
  if (!patch.has_ink()) return box;
  const int gap = static_cast<int>(std::lround(gap_ratio * box.height));
  Margins by;
  const auto column = [&](int x) {
    return patch.count_ink(x, -by.top, x + 1, box.height + by.bottom) >=
           std::max(2, (box.height + 9) / 10);
  };
  const auto row = [&](int y) {
    return patch.count_ink(-by.left, y, box.width + by.right, y + 1) >= 2;
  };
  // Twice, since what one direction takes in may reach further in the other.
  for (int round = 0; round < 2; ++round) {
    advance(by.left, room.left, gap, [&](int step) { return column(-1 - step); });
    advance(by.right, room.right, gap, [&](int step) { return column(box.width + step); });
    advance(by.top, room.top, 0, [&](int step) { return row(-1 - step); });
    advance(by.bottom, room.bottom, 0, [&](int step) { return row(box.height + step); });
  }
  return with_text_of(box, box_from_rect(grown(rect_of(box), by)));
}

}  // namespace

std::vector<Box> fit_to_ink(const Pixmap& grey, std::span<const Box> boxes,
                            const InkLimits& limits) {
  const BoxIndex index(boxes);
  const double diagonal = length({1.0 * grey.width(), 1.0 * grey.height()});
  std::vector<Box> result(boxes.begin(), boxes.end());
  parallel_for(boxes.size(), [&](std::size_t i) {
    const auto [shorter, longer] = std::minmax(boxes[i].width, boxes[i].height);
    if (shorter < 2 || longer > diagonal) return;
    result[i] = fitted(grey, boxes[i], room_for(boxes, i, index, grey.size(), limits), limits.gap);
  });
  return result;
}

}  // namespace octavo

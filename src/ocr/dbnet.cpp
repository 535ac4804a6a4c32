#include "ocr/dbnet.hpp"

#include "geometry/box.hpp"

namespace octavo {

double dbnet_scale(Size size) { return 1.0 * kDbnetSide / std::max(size.width, size.height); }

Size dbnet_size(Size size, double scale) {
  return {std::max(1, static_cast<int>(size.width * scale)),
          std::max(1, static_cast<int>(size.height * scale))};
}

std::vector<Box> dbnet_boxes(const Pixmap& probabilities, const DbOptions& options, double scale,
                             Size source) {
  constexpr double kLeastGrown = 5;  // In the map's pixels.
  constexpr int kLeastSide = 4;      // In the source's.
  std::vector<Box> boxes;
  for (const TextRegion& region : db_regions(probabilities, options)) {
    if (region.rect.height < kLeastGrown) continue;
    Quad quad = region.rect.corners();
    for (Point& corner : quad) {
      corner = {std::clamp(std::nearbyint(corner.x / scale), 0.0, source.width - 1.0),
                std::clamp(std::nearbyint(corner.y / scale), 0.0, source.height - 1.0)};
    }
    Box box = box_from_polygon(quad);
    box.score = region.score;
    if (std::min(box.width, box.height) >= kLeastSide) boxes.push_back(std::move(box));
  }
  return boxes;
}

std::vector<Box> merge_dbnet_boxes(const std::vector<Box>& boxes) {
  // Merging depends on the order, and OpenCV, which ScaleDP asks, lists shapes from the bottom up.
  const std::vector<Box> upwards(boxes.rbegin(), boxes.rend());
  return merge_overlapping(upwards, 0.02, {.degrees = 10, .offset = 0.3});
}

}  // namespace octavo

#include "ocr/dbnet.hpp"

#include "geometry/box.hpp"
#include "imaging/warp.hpp"

namespace octavo {
namespace {

/// On whole pixels, as ScaleDP's polygon library works, so that boxes merge as they do there.
Rect grown(const Rect& core, double distance) {
  constexpr int kTurnSteps = 3;
  std::vector<Point> outline;
  double angle = core.angle + 180;
  for (const Point& corner : core.corners()) {
    const Point whole{std::trunc(corner.x + 1e-4), std::trunc(corner.y + 1e-4)};
    for (int step = 0; step <= kTurnSteps; ++step) {
      const Point point = whole + direction(angle + 90.0 * step / kTurnSteps) * distance;
      outline.push_back({std::round(point.x), std::round(point.y)});
    }
    angle += 90;
  }
  return enclosing_rect(outline, core.angle);
}

}  // namespace

double dbnet_scale(Size size) { return 1.0 * kDbnetSide / std::max(size.width, size.height); }

Pixmap dbnet_resized(const Pixmap& pixels, Size source, double scale) {
  const Size size{std::max(1, static_cast<int>(source.width * scale)),
                  std::max(1, static_cast<int>(source.height * scale))};
  return warp(pixels, stretch(size, pixels.size()), size);
}

std::vector<Box> dbnet_boxes(const std::vector<TextRegion>& cores, double unclip_ratio,
                             double scale, Size source) {
  constexpr double kLeastGrown = 5;  // In the map's pixels.
  constexpr int kLeastSide = 4;      // In the source's.
  std::vector<Box> boxes;
  for (const auto& [core, score] : cores) {
    const Rect line = grown(core, db_growth(core, unclip_ratio));
    if (line.height < kLeastGrown) continue;
    Quad quad = line.corners();
    for (Point& corner : quad) {
      corner = {std::clamp(std::nearbyint(corner.x / scale), 0.0, source.width - 1.0),
                std::clamp(std::nearbyint(corner.y / scale), 0.0, source.height - 1.0)};
    }
    Box box = box_from_polygon(quad);
    box.score = score;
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

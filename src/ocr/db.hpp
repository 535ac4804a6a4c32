/// Differentiable Binarization (Liao et al. 2020), the design of DBNet and of PP-OCR's detectors.
/// The network marks a shrunken core of each line; this finds the cores and grows them back.
#pragma once

#include <vector>

#include "geometry/polygon.hpp"
#include "ocr/image_model.hpp"

namespace octavo {

/// The sides of a detector's input are multiples of this.
inline constexpr int kDbStride = 32;

struct TextRegion {
  Rect rect;  ///< Its width is its longer side.
  double score = 0;
};

struct DbOptions {
  double binary_threshold;  ///< A pixel belongs to a core above this probability.
  double score_threshold;   ///< The least mean probability of a core's rectangle.
  double least_core = 3;  ///< The least distance between a core's outer pixels, on its short side.
};

/// `pixels` at the top left of a picture of `size`, the rest of which is white.
Pixmap padded_with_white(const Pixmap& pixels, Size size);

/// For each pixel, 255 times the probability that it lies in a core. `pixels` may have any size.
Pixmap core_probabilities(const ImageModel& detector, const Pixmap& pixels,
                          engine::Precision precision = engine::Precision::exact);

/// For each 8-connected part above `threshold` (0 to 1), the ends of its rows: all that its convex
/// hull needs.
std::vector<std::vector<Point>> connected_parts(const Pixmap& map, double threshold);

/// The cores, from the top. As in OpenCV, whole coordinates are the centres of pixels.
std::vector<TextRegion> db_cores(const Pixmap& probabilities, const DbOptions& options);

/// How far a core grows on each side, to hold its line.
inline double db_growth(const Rect& core, double unclip_ratio) {
  return unclip_ratio * core.width * core.height / (2 * (core.width + core.height));
}

}  // namespace octavo

/// What object detectors share: their raw finds, and the way from those to boxes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geometry/polygon.hpp"
#include "octavo/schema.hpp"

namespace octavo {

/// The longest side of a detector's input. Models in use take 320 to 1600.
inline constexpr int kMostDetectorSide = 4096;

/// A side that a model's files ask for, or Error if it is past that limit.
int detector_side(double pixels);

struct Detection {
  Rect rect;
  double score = 0;
  int kind = 0;  ///< The number of its class.
};

/// The upright rectangle between two corners.
inline Rect rect_between(Point first, Point last) {
  return {(first + last) * 0.5, last.x - first.x, last.y - first.y};
}

/// Which detections count as repeats of a better one.
struct Suppression {
  enum class Rule : std::uint8_t {
    /// By the true outlines' intersection over union. Only a detection that stays removes others.
    greedy,
    /// Ultralytics' for oriented boxes: by ProbIoU (Llerena et al. 2021), and a detection that is
    /// removed still removes others, as in Fast NMS (Bolya et al. 2019).
    probabilistic,
  };

  double same_kind = 0.5;            ///< The least overlap of a repeat.
  std::optional<double> other_kind;  ///< The same, across classes; unset, they never clash.
  Rule rule = Rule::greedy;
};

/// The detections that repeat no better one, in the order given.
std::vector<Detection> without_repeats(std::vector<Detection> detections, const Suppression& how);

/// `rect` on a picture of `size`, grown on each side by `padding` times its own size. An upright
/// one is cut to the picture, and truncated to whole pixels as in ScaleDP. Nothing if no pixel is
/// left.
std::optional<Box> box_on_picture(const Rect& rect, Size size, double padding = 0);

}  // namespace octavo

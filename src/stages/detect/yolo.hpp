#pragma once

#include <string>
#include <vector>

#include "octavo/call.hpp"
#include "stages/detect/objects.hpp"
#include "vision/detection.hpp"
#include "vision/letterbox.hpp"

namespace octavo {

class YoloModel;
struct Tensor;

/// What the YOLO stages share. Each sets the defaults, and the habits, of the code that it
/// replaces, since a model gives other boxes if its input is prepared another way.
struct YoloFinding : ObjectFinding {
  std::vector<std::string> labels;
  double iouThreshold = 0.5;
  double padding = 0;
  std::string task = "detect";
  int imageSize = 0;
  bool orderByClass = false;
  std::string unnamedPrefix;
  std::string outputType = "yolo";

  static void params(auto& describe) {
    using S = YoloFinding;
    ObjectFinding::params(describe);
    describe
        .param("labels", &S::labels, "The classes' names, in order, in place of the model's own.")
        .param("iouThreshold", &S::iouThreshold,
               "Drop a box that overlaps a better one of its class by this much.",
               {.min = 0, .max = 1, .advanced = true})
        .param("padding", &S::padding, "Grow each side by this percentage of the box's size.",
               {.min = 0, .max = 1000, .typescript_unit = 100})
        .param("task", &S::task,
               "\"obb\" if the model gives oriented boxes, and its file does not say so.",
               {.choices = {"detect", "obb"}, .advanced = true})
        .param("imageSize", &S::imageSize,
               "The side of the input, for a model that takes any; 0 is the usual one.",
               {.min = 0, .max = kMostDetectorSide, .advanced = true});
  }

  void prepare() const;
  DetectorOutput apply(const Call& call) const;

 protected:
  struct Habits {
    Letterbox::Style letterbox;
    bool red_first = true;
    /// As Ultralytics: the least border that the graph allows, its rule for oriented repeats, and
    /// no second look at a graph's finished boxes.
    bool ultralytics = false;
    /// Six numbers for each box of a model that does not state its task mean an angle.
    bool expects_angles = false;
    bool finds_text = false;  ///< So its boxes come in reading order.
  };
  Habits habits_;

 private:
  Letterbox letterbox_for(const YoloModel& yolo, Size page) const;
  std::vector<std::string> names_for(const YoloModel& yolo) const;
  /// Throws Error if the options expect oriented boxes of a model that gives none.
  bool is_oriented(const YoloModel& yolo, const Tensor& output) const;
};

}  // namespace octavo

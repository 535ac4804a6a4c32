#pragma once

#include <optional>
#include <string>
#include <vector>

#include "octavo/schema.hpp"
#include "stages/device.hpp"

namespace octavo {

/// The parameters of stages that find objects of several classes.
struct ObjectFinding : OnDevice {
  std::string model;
  double scoreThreshold = 0.5;
  std::vector<std::string> whiteList;
  bool onlyRotated = false;
  double scaleFactor = 1;

  static void params(auto& describe) {
    using S = ObjectFinding;
    describe
        .param("model", &S::model, "A hub repository or a folder; for YOLO, also an ONNX file.",
               {.required = true})
        .param("scoreThreshold", &S::scoreThreshold, "Drop what is found with less confidence.",
               {.min = 0, .max = 1})
        .param("whiteList", &S::whiteList, "The labels to keep; empty keeps all.")
        .param("onlyRotated", &S::onlyRotated,
               "Keep only rotated boxes. It is an error with a model that gives none.",
               {.advanced = true})
        .param("scaleFactor", &S::scaleFactor,
               "Resize the page before it is fitted to the model. Boxes stay in its own pixels.",
               {.min = 0.01, .max = 16, .advanced = true});
    OnDevice::params(describe);
  }

  /// Throws Error if `whiteList` has a label that is not among `known`, as it would match nothing.
  /// With `numbered`, that prefix and any number is known too.
  void check_white_list(const std::vector<std::string>& known,
                        const std::optional<std::string>& numbered = {}) const;
  /// Whether the box passes `whiteList` and `onlyRotated`.
  bool wants(const Box& box) const;
};

}  // namespace octavo

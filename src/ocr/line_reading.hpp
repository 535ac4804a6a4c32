#pragma once

#include <functional>
#include <string>
#include <vector>

#include "geometry/point.hpp"

namespace octavo {

struct LineWord {
  std::string text;
  double score = 0;
  Bounds bounds;  ///< In the pixels of the crop.
};

struct LineReading {
  std::vector<LineWord> words;  ///< In reading order. The line's text is these, joined by spaces.
  double score = 0;
  /// If set, this is a first glance, good enough to tell which way up the line is, and this
  /// function finishes the reading.
  std::function<LineReading()> finish;
};

}  // namespace octavo

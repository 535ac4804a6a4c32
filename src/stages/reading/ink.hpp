/// Reads whatever ink a picture of a page shows, in whichever script.
#pragma once

#include <functional>
#include <vector>

#include "stages/paddle.hpp"
#include "text/page_order.hpp"

namespace octavo {

/// Pixels of a page, or of a part of it.
struct Sheet {
  Pixmap pixels;
  Affine to_image;
  double resolution = 0;  ///< Of `pixels`; 0 if unknown.
};

/// The lines on `sheet`, in the Image's frame, but for those that `is_known` accepts unread.
///
/// If they read badly and prove to be in a script that `models` lack, they are read with a preset
/// that has it. Throws Error if there is none, or it cannot be had.
std::vector<Words> read_ink(const Call& call, const PaddleReading& models, const Sheet& sheet,
                            const std::function<bool(const Box& line)>& is_known = {});

}  // namespace octavo

/// The steps around DB that are particular to ScaleDP's DBNet models.
#pragma once

#include <vector>

#include "ocr/db.hpp"
#include "octavo/schema.hpp"

namespace octavo {

/// The side of the squares that the models were trained on.
inline constexpr int kDbnetSide = 1280;

/// The factor that makes a picture of `size` just fit that square.
double dbnet_scale(Size size);

/// What a picture of `size` is resized to, before it is padded with white.
Size dbnet_size(Size size, double scale);

/// The boxes, unmerged, on a picture of `source` size whose map was made at `scale`.
std::vector<Box> dbnet_boxes(const Pixmap& probabilities, const DbOptions& options, double scale,
                             Size source);

/// Joins the boxes on each line that overlap.
std::vector<Box> merge_dbnet_boxes(const std::vector<Box>& boxes);

}  // namespace octavo

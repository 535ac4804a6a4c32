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

/// `pixels`, which show a picture of `source` size, at `scale` times that size. It is bilinear, as
/// in training, unless that would step over pixels.
Pixmap dbnet_resized(const Pixmap& pixels, Size source, double scale);

/// The boxes, unmerged, on a picture of `source` size whose `cores` were found at `scale`.
std::vector<Box> dbnet_boxes(const std::vector<TextRegion>& cores, double unclip_ratio,
                             double scale, Size source);

/// Joins the boxes on each line that overlap.
std::vector<Box> merge_dbnet_boxes(const std::vector<Box>& boxes);

}  // namespace octavo

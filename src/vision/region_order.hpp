#pragma once

#include <vector>

#include "vision/detection.hpp"

namespace octavo {

/// Upright regions of a page in the order of reading: downwards, and column by column from the
/// left. It cuts the page along its blank strips, where `find_blocks` needs the lines themselves.
std::vector<Detection> in_reading_order(std::vector<Detection> regions);

}  // namespace octavo

/// Finds the columns of prose on an upright page.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "geometry/point.hpp"

namespace octavo {

/// Groups runs of text into blocks, in reading order, so that each can be read row by row.
///
/// A gutter divides a block only if it has prose on both sides. So the columns of an article come
/// one after another, while a table, a form or a receipt keeps its rows.
std::vector<std::vector<std::size_t>> find_blocks(std::span<const Bounds> runs, bool right_to_left);

}  // namespace octavo

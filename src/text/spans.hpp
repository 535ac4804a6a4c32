/// Chooses among the scored spans that a model gives for overlapping windows.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "text/windows.hpp"

namespace octavo {

/// The words [begin, end) of the whole text.
struct ScoredSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t label = 0;
  float score = 0;

  bool operator==(const ScoredSpan&) const = default;
};

/// The spans of `found[w]`, for each window `w`, that overlap no better one, in the text's order.
///
/// A span at the edge of a window may be a fragment. It gives way if a neighbouring window holds it
/// with room to spare, and is joined to its other half if it runs through their whole overlap.
std::vector<ScoredSpan> choose_spans(std::span<const Window> windows,
                                     std::span<const std::vector<ScoredSpan>> found);

}  // namespace octavo

/// Unites a page's text layer with what OCR read on it, so that each word appears once.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "octavo/schema.hpp"

namespace octavo {

/// Whether `cover` is a reading of the same ink as `text`, and perhaps of more. Case, accents and
/// punctuation do not count, and about a third of the letters may differ.
bool accounts_for(std::string_view cover, std::string_view text);

/// Joins upright boxes that are pieces of one word: they touch, and overlap or one is short.
std::vector<Box> join_fragments(std::vector<Box> boxes);

struct MergeRules {
  enum class Winner : std::uint8_t { layer, ocr, both };

  Winner winner = Winner::layer;
  double coverage = 0.5;   ///< A box gives way to one that covers this share of it,
  bool match_text = true;  ///< and, if this is set, `accounts_for` its text.
};

/// The boxes that stay: the layer's in their order, then OCR's in theirs.
std::vector<Box> merge_readings(std::vector<Box> layer, std::vector<Box> ocr,
                                const MergeRules& rules = {});

}  // namespace octavo

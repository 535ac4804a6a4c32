#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "octavo/schema.hpp"

namespace octavo {

/// `text` without the ASCII white space at its ends.
std::string_view trimmed(std::string_view text);

/// The bytes [start, end) of a Document's text that are `bboxes[box]`'s, less outer white space.
struct BoxRange {
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t box = 0;
};

/// Ties a Document's text to its boxes. The Document must outlive it.
class BoxRanges {
 public:
  /// Takes one scan if the boxes are in the order of the text, as those of every stage are. Others
  /// are realigned by their words and places. Throws Error if a box's place stays in doubt.
  explicit BoxRanges(const Document& document);
  explicit BoxRanges(Document&&) = delete;

  /// In the order of the text. Blank boxes have none.
  std::span<const BoxRange> all() const { return ranges_; }
  /// Those that own any of the bytes [start, end). Logarithmic.
  std::span<const BoxRange> overlapping(std::size_t start, std::size_t end) const;
  /// Their boxes: an Entity's `boxes`.
  std::vector<Box> boxes(std::size_t start, std::size_t end) const;

 private:
  std::span<const Box> boxes_;
  std::vector<BoxRange> ranges_;
};

}  // namespace octavo

/// Compares what was read on a page with the words that the page itself holds.
#pragma once

#include <span>
#include <vector>

#include "geometry/box_index.hpp"
#include "pdf/write/draft.hpp"
#include "ports/pdf.hpp"

namespace octavo {

/// From points on `page` to pixels of a picture of it.
inline Affine to_frame(const PdfPage& page, Size frame) {
  return Affine::scaling(frame.width / page.width, frame.height / page.height);
}

Box box_of(const PdfWord& word, const Affine& to_pixels);

/// Words, by their place.
class PlacedWords {
 public:
  explicit PlacedWords(std::vector<Box> words);
  /// Those of `content` that are `wanted`, in a picture of `frame`.
  PlacedWords(const PdfContent& content, Size frame, bool (*wanted)(const PdfWord&));

  /// Whether any of them lies in the place of `word`.
  bool overlap(const Box& word) const { return !near(word).empty(); }
  /// Whether one of them is this very word.
  bool has(const Box& word) const;
  /// Whether those in its place have nearly all of its letters.
  bool spell(const Box& word) const;

 private:
  std::vector<const Box*> near(const Box& word) const;

  std::vector<Box> words_;
  BoxIndex index_;
};

/// The Document's words in the order of its text. Throws Error if it has text but no boxes.
pdf::TextLayer text_layer(const Document& document, double width, double height);

}  // namespace octavo

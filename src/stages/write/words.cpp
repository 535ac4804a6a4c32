#include "stages/write/words.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "text/box_ranges.hpp"
#include "text/likeness.hpp"

namespace octavo {
namespace {

constexpr double kSamePlace = 0.3;

std::vector<Box> boxes_of(const PdfContent& content, Size frame, bool (*wanted)(const PdfWord&)) {
  std::vector<Box> boxes;
  for (const PdfWord& word : content.words) {
    if (wanted(word)) boxes.push_back(box_of(word, to_frame(content.page, frame)));
  }
  return boxes;
}

}  // namespace

Box box_of(const PdfWord& word, const Affine& to_pixels) {
  return with_text_of({.text = word.text}, box_from_quad(to_pixels(word.quad)));
}

PlacedWords::PlacedWords(std::vector<Box> words) : words_(std::move(words)), index_(words_) {}

PlacedWords::PlacedWords(const PdfContent& content, Size frame, bool (*wanted)(const PdfWord&))
    : PlacedWords(boxes_of(content, frame, wanted)) {}

std::vector<const Box*> PlacedWords::near(const Box& word) const {
  std::vector<const Box*> found;
  for (const std::size_t at : index_.meeting(bounds_of(word))) {
    const Box& other = words_[at];
    if (std::max(coverage(word, other), coverage(other, word)) >= kSamePlace)
      found.push_back(&other);
  }
  return found;
}

bool PlacedWords::has(const Box& word) const {
  return std::ranges::any_of(near(word), [&](const Box* other) {
    return other->text == word.text && iou(*other, word) > 0.9;
  });
}

bool PlacedWords::spell(const Box& word) const {
  const std::vector<const Box*> others = near(word);
  // In any order, as right-to-left text is stored in either.
  std::u32string offered;
  for (const Box* other : others) offered += folded(other->text);
  std::u32string wanted = folded(word.text);
  std::ranges::sort(offered);
  std::ranges::sort(wanted);
  std::u32string missing;
  std::ranges::set_difference(wanted, offered, std::back_inserter(missing));
  return !others.empty() && 4 * missing.size() <= wanted.size();
}

pdf::TextLayer text_layer(const Document& document, double width, double height) {
  const std::string_view text = document.text;
  if (document.bboxes.empty() && !trimmed(text).empty()) {
    fail(
        "The text has no boxes, so its place on the page is unknown. Read it with OCR that gives "
        "them.");
  }
  pdf::TextLayer layer{width, height};
  const BoxRanges ranges(document);
  for (const BoxRange& range : ranges.all()) {
    layer.words.push_back({document.bboxes[range.box], trimmed(text.substr(range.end, 1)).empty()});
  }
  return layer;
}

}  // namespace octavo

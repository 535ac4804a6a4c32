#include "pdf/text_layer.hpp"

#include <utility>
#include <vector>

#include "geometry/box.hpp"
#include "text/layout.hpp"

namespace octavo {
namespace {

/// One word that stands for a whole run.
PdfWord joined(std::span<const PdfWord> run) {
  PdfWord whole = run[0];
  std::vector<Point> points(whole.quad.begin(), whole.quad.end());
  for (const PdfWord& word : run.subspan(1)) {
    whole.text += ' ' + word.text;
    whole.glyphs += word.glyphs;
    whole.unmapped += word.unmapped;
    points.insert(points.end(), word.quad.begin(), word.quad.end());
  }
  whole.quad = enclosing_rect(points, degrees_of(whole.quad[1] - whole.quad[0])).corners();
  return whole;
}

}  // namespace

Box word_box(const PdfWord& word, const Affine& to_pixels) {
  Box box = box_from_quad(to_pixels(word.quad));
  box.text = word.text;
  box.score = 1 - static_cast<double>(word.unmapped) / word.glyphs;
  return box;
}

Document words_document(std::span<const PdfWord> words, const Affine& to_pixels) {
  std::vector<Box> boxes;
  boxes.reserve(words.size());
  for (const PdfWord& word : words) boxes.push_back(word_box(word, to_pixels));
  Document document = plain_document(std::move(boxes));
  document.type = "pdf";
  return document;
}

Document runs_document(std::span<const PdfWord> words, const Affine& to_pixels, bool split_words) {
  Document document{.type = "pdf"};
  while (!words.empty()) {
    std::size_t count = 1;
    while (count < words.size() && !words[count].starts_run) ++count;
    const PdfWord whole = split_words ? PdfWord{} : joined(words.first(count));
    char separator = '\n';
    for (const PdfWord& word : split_words ? words.first(count) : std::span(&whole, 1)) {
      if (!document.text.empty()) document.text += separator;
      separator = ' ';
      document.text += word.text;
      document.bboxes.push_back(word_box(word, to_pixels));
    }
    words = words.subspan(count);
  }
  return document;
}

}  // namespace octavo

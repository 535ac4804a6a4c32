/// A page's words as boxes and Documents.
#pragma once

#include <span>

#include "octavo/schema.hpp"
#include "ports/pdf.hpp"

namespace octavo {

/// The word's box in the frame `to_pixels`. Its score is the share of its glyphs that have Unicode.
Box word_box(const PdfWord& word, const Affine& to_pixels);

/// As ScaleDP: the words joined by spaces.
Document words_document(std::span<const PdfWord> words, const Affine& to_pixels);

/// As ScaleDP-TS: a line of text for each run of words, and a box for each word or else each run.
Document runs_document(std::span<const PdfWord> words, const Affine& to_pixels, bool split_words);

}  // namespace octavo

/// A PDF page's own text, and how far it is to be believed.
#pragma once

#include <functional>
#include <vector>

#include "ports/pdf.hpp"
#include "text/page_order.hpp"

namespace octavo {

/// Reads, by OCR, the ink in the place of some words.
using Reread = std::function<Words(const Words& place)>;

struct Layer {
  std::vector<Words> drawn;
  std::vector<Words> hidden;    ///< Invisible, as an OCR program leaves its text over a scan.
  std::vector<Words> comments;  ///< In annotations, and nowhere on the page.
  bool mended = false;          ///< Some words were replaced by what their ink reads.
  /// Drawn text was dropped as garbage, so the whole page is to be read as ink.
  bool broken = false;
};

/// What remains of the page's words once the doubtful ones have been checked against their ink.
/// `reread` is not called for a sound, visible layer.
Layer checked_layer(const PdfContent& content, const Affine& to_image, const Reread& reread);

}  // namespace octavo

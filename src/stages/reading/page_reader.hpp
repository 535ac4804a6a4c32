#pragma once

#include "stages/paddle.hpp"

namespace octavo {

/// Reads the call's Image by the cheapest means that is right: see docs/reading.md.
///
/// The Document is in reading order, a line of text to a line. Its `type` names the sources used:
/// "pdf", "ocr" or "pdf+ocr". If only the OCR fails, it has the layer's words and an `exception`.
Document read_page(const Call& call, const PaddleReading& models, const Image& image);

}  // namespace octavo

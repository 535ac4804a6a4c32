/// Removes things from a file and proves that they are gone. docs/redaction.md explains how.
#pragma once

#include <string>
#include <vector>

#include "stages/paddle.hpp"
#include "stages/write/file_pages.hpp"

namespace octavo::redaction {

/// Something to black out.
struct Mark {
  std::string label;
  std::vector<Box> boxes;
  bool is_text = false;  ///< Its boxes are those of words, and may cut their glyphs.
};

/// All boxes are in the pixels of `image`.
struct PagePlan {
  const Call* call = nullptr;
  int number = 0;
  PdfPage size;
  Image image;
  Document text;
  std::vector<Entity> entities;
  std::vector<Box> keep;  ///< Mentions of the entities' words that may stay.

  // `redact` adds to the first, and sets the others.
  std::vector<Mark> marks;
  bool rebuilt = false;
  bool has_unread_ink = false;
};

/// The words' boxes joined along each line, so that the lengths of the words do not show.
std::vector<Box> stretches(const std::vector<Box>& words);

/// A new PDF without the pages' marks, their entities, or any other mention of those.
/// Throws Error, which quotes nothing from the file, unless reading it again finds none of them.
Bytes redact(const FilePages& file, std::vector<PagePlan>& pages, const PaddleReading& ocr);

}  // namespace octavo::redaction

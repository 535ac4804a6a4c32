/// Annotations and form fields, which PDFium leaves out of a page's text.
#pragma once

#include <string>
#include <vector>

#include "pdf/page.hpp"

namespace octavo::pdf {

/// Whether there are any besides links.
bool has_annotations(const Pdfium& api, Address page);

/// What annotations hold besides what they draw.
struct Notes {
  struct Comment {
    std::string text;
    Bounds place;
  };
  std::vector<Comment> comments;
  std::vector<Bounds> combs;  ///< Fields that set each character in a cell of its own.
};
Notes read_notes(const Page& page);

/// Appends the words of each comment that does not merely repeat words on the page.
void add_comments(const Notes& notes, std::vector<PdfWord>& words);

/// Appends what a viewer shows of them to the page's content, as it will next be loaded. False if
/// that is nothing.
bool flatten_annotations(const Page& page);

}  // namespace octavo::pdf

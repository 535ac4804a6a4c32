/// Looks at pages for what reading them does not tell.
#pragma once

#include <span>

#include "stages/write/redaction/redactor.hpp"

namespace octavo::redaction {

/// The middle of a word, which the boxes of the lines above and below it do not reach.
Quad core_of(const Box& word);

/// A page as a viewer shows it, in grey, and just finely enough to see text.
class View {
 public:
  explicit View(const Image& image);

  /// Whether nothing shows in a box of the Image.
  bool is_blank(const Box& box) const;
  /// Whether there is more ink outside the well-read `words` than rules and specks account for.
  bool has_unread_ink(std::span<const Box> words) const;

 private:
  Pixmap grey_;
  Affine from_image_;
};

/// Whether a copy of the page would hold text, outlines or parts of pictures that a viewer does not
/// show and `page.text` does not have. `open` holds the copy at `index`, laid open; it draws
/// `pictures` pictures. `source` is the file that the page is from.
bool hides_something(const PdfFile& open, int index, int pictures, const PagePlan& page,
                     const PdfFile& source);

/// Whether a viewer shows the same for that page of both files.
bool look_alike(const PdfFile& a, const PdfFile& b, int page);

/// Whether all of `box` that lies on the picture is black, but for the blur of its edges.
bool is_black(const Pixmap& pixels, const Box& box);

}  // namespace octavo::redaction

#pragma once

#include <optional>
#include <vector>

#include "pdf/inspector.hpp"
#include "pdf/memory.hpp"
#include "ports/pdf.hpp"

namespace octavo::pdf {

/// A document's form-fill environment, without which PDFium draws no field. Made on first use.
class Forms {
 public:
  Forms(const Pdfium& api, Address document) : api_(api), document_(document) {}
  Address handle();

 private:
  const Pdfium& api_;
  Address document_;
  std::optional<Numbers<Address, 40>> callbacks_;
  Handle handle_;
};

struct ImageObject {
  Address handle = 0;
  PdfPicture picture;
};

/// A loaded page, with a list of what it draws.
class Page {
 public:
  Page(const Pdfium& api, Address document, int index, const Inspector& inspector, Forms& forms);
  /// Only the annotations that were flattened into a page, in the frame that it had before.
  Page(const Pdfium& api, Address document, int index, const Affine& frame, const PdfPage& summary);
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page();

  const Pdfium& api() const { return api_; }
  Address document() const { return document_; }
  Address handle() const { return handle_; }
  /// The form-fill environment; 0 unless the page is `annotated`.
  Address forms() const { return forms_; }
  /// Whether it has annotations other than links.
  bool annotated() const { return forms_ != 0; }

  const PdfPage& summary() const { return summary_; }
  Bounds bounds() const { return {0, 0, summary_.width, summary_.height}; }
  /// From the PDF's own coordinates to those of the port.
  const Affine& frame() const { return frame_; }
  double user_unit() const { return length({frame_.a, frame_.b}); }

  /// Whether it ends as a flattened page does: in a form that holds a form for each annotation.
  bool looks_flattened() const;
  const std::vector<ImageObject>& images() const { return images_; }
  const std::vector<Address>& texts() const { return texts_; }
  /// Appends the page's pictures and drawings.
  void add_artwork(PdfContent& content) const;

 private:
  struct Path {
    Address handle = 0;
    std::size_t parent = 0;  ///< In `parents_`.
  };
  /// The page, or a form XObject in it.
  struct Parent {
    Affine to_page;
    Bounds clip;
    int depth = 0;
  };

  Page(const Pdfium& api, Address document, int index);
  void list(Address object, std::size_t parent);
  Bounds clip_of(Address object, const Parent& parent) const;
  void summarise();

  const Pdfium& api_;
  Address document_;
  Handle handle_;
  Address forms_ = 0;
  Affine frame_;
  PdfPage summary_;
  std::vector<Parent> parents_;
  std::vector<ImageObject> images_;
  std::vector<Address> texts_;
  std::vector<Path> paths_;
  bool shaded_ = false;
};

/// Whether a text object's glyphs are neither filled nor stroked.
bool is_invisible(const Pdfium& api, Address text_object);

}  // namespace octavo::pdf

#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "pdf/document.hpp"

namespace octavo::pdf {

/// Asks qpdf for what no call of PDFium's reveals. PDFium ignores /UserUnit, and draws what it can
/// of a damaged stream without a word. A page that qpdf cannot find counts as ordinary and whole.
class Inspector {
 public:
  /// `source` must outlive this.
  Inspector(Source& source, std::string password);
  ~Inspector();

  /// The rest speak of this page, which is one of that many.
  void turn_to(int page, int pages);

  double user_unit() const;
  /// Whether some of its content, or of a form that it draws, is gone or does not decode.
  bool has_lost_content() const;
  /// Whether the picture of that size, whose coded data has that length, decodes only in part.
  /// Finding out costs about as much as decoding it, once.
  bool has_damaged_picture(Size size, std::size_t length);

 private:
  struct State;
  Source& source_;
  std::string password_;
  std::unique_ptr<State> state_;
};

}  // namespace octavo::pdf

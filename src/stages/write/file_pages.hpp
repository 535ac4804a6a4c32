/// What the stages that write a whole file again share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "octavo/describe.hpp"
#include "pdf/write/draft.hpp"
#include "ports/pdf.hpp"

namespace octavo {

/// The size in points of a page that `image` fills. An unknown resolution counts as 300.
PdfPage page_for(const Image& image, int resolution = 0);

/// A PDF column for `file`, with the size of its first page.
PdfDocument pdf_document(Bytes file, const PdfPage& first);

/// The parameter that names the file which the pages came from.
struct FromFile {
  std::string contentCol = "content";

  static void params(auto& describe) {
    describe.param("contentCol", &FromFile::contentCol, "The file that the pages came from.",
                   {.reads = {Kind::bytes}, .required = true, .advanced = true});
  }
};

/// A file, and the row that was made of each of its pages. The rows' first input is their Image.
class FilePages {
 public:
  /// Throws Error if the file cannot be opened, or the rows are not its pages.
  explicit FilePages(std::span<const Call> calls);

  const Bytes& bytes() const { return bytes_; }
  /// Null for an image file.
  const PdfFilePtr& pdf() const { return pdf_; }
  int count() const { return static_cast<int>(rows_.size()); }
  /// The page's place among the calls, if it has a row.
  std::optional<std::size_t> row(int page) const { return rows_[page]; }
  PdfPage page(int index) const;
  /// The PDF, open for writing.
  pdf::Draft draft() const;

 private:
  Bytes bytes_;
  std::string password_;
  PdfFilePtr pdf_;
  std::vector<PdfPage> frames_;
  std::vector<std::optional<std::size_t>> rows_;
};

/// Why the row lacks one of its inputs; "" if it has them all. "Nothing to do" is no failure.
std::string input_failure(const Call& call);

}  // namespace octavo

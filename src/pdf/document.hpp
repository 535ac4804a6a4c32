/// The one PDFium adapter. It runs where PDFium does, on one thread.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "pdf/pdfium.hpp"
#include "ports/pdf.hpp"

namespace octavo::pdf {

/// How a target gets a file to PDFium, and pixels from it.
class Source {
 public:
  virtual ~Source() = default;

  /// A new document handle, or 0 with the cause in FPDF_GetLastError. `password` is a C string.
  virtual Address load(Address password) = 0;
  /// How many bytes PDFium has read so far, if that is known. It keeps most of them.
  virtual std::uint64_t bytes_read() const { return 0; }
  /// The file itself, for qpdf. `read` is false if the bytes are not all there.
  virtual std::uint64_t size() const = 0;
  virtual bool read(std::uint64_t offset, char* data, std::size_t count) = 0;
  /// Memory to draw in, with no gaps between rows. It need only last until the next call.
  virtual Pixmap canvas(Size size, int channels) { return {size, channels}; }
};

/// `api` must outlive the result. Throws Error if the file is damaged or locked.
PdfFilePtr open_document(const Pdfium& api, std::unique_ptr<Source> source, std::string password);

}  // namespace octavo::pdf

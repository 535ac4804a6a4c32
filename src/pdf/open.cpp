#include "pdf/open.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "imaging/codecs.hpp"

namespace octavo {
namespace {

/// Whether the file's last object is followed by the end of a trailer. PDFium would repair a file
/// that was cut short, and then show blank pages or an earlier revision without a word.
bool is_whole(const Bytes& file) {
  const std::size_t size = file.size();
  // Mail and web servers leave padding or a web page after the end.
  for (const std::size_t reach : {1 << 10, 1 << 20}) {
    const std::string tail = file.part(size - std::min(size, reach), reach);
    const std::size_t end = std::max(tail.rfind("%%EOF") + 1, tail.rfind("startxref") + 1);
    if (end == 0) continue;
    const bool ends_in_offset = tail[end - 1] == 's' && tail.back() != '\n' &&
                                tail.back() != '\r' && tail.find('%', end) == std::string::npos;
    return !ends_in_offset && tail.find("0 obj", end) == std::string::npos;
  }
  return false;
}

}  // namespace

PdfFilePtr open_pdf(const Bytes& file, const std::string& password) {
  const FileFormat format = file_format(file);
  if (format == FileFormat::unknown) refuse_unknown_format(file);
  if (format != FileFormat::pdf)
    fail("The file is an image, not a PDF. Read it with PdfToImage and OCR.");
  if (!is_whole(file)) fail("The PDF is truncated. Copy or download it again.");
  return load_pdf(file, password);
}

}  // namespace octavo

/// Image files, known by their content.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "imaging/resize.hpp"
#include "octavo/bytes.hpp"

namespace octavo {

enum class FileFormat : std::uint8_t { unknown, pdf, jpeg, png, tiff, webp, bmp, gif };

/// Judged by the first bytes. Throws Error if the file cannot be read, is empty or is too large.
FileFormat file_format(const Bytes& file);

/// Throws the Error for a file whose format is unknown, saying what it seems to be.
[[noreturn]] void refuse_unknown_format(const Bytes& file);

/// What a file's header says of one picture, as it is stored.
struct FrameInfo {
  Size size;
  Orientation orientation;
  double x_resolution = 0;  ///< Dots per inch; 0 if not stated.
  double y_resolution = 0;
  std::uint64_t offset = 0;  ///< Of a TIFF frame's directory.
  std::string fault;         ///< Why this frame cannot be read, though others can.
};

/// An image file whose headers have been read. Copies are cheap, and any thread may decode.
class ImageFile {
 public:
  /// Throws Error if `file` is no image.
  explicit ImageFile(Bytes file);

  const Bytes& bytes() const { return bytes_; }
  FileFormat format() const { return format_; }
  /// At least one. Only a TIFF has more: its pages, without its thumbnails.
  int frame_count() const { return static_cast<int>(frames_->size()); }
  /// Throws Error if that frame is damaged or past the limit on pixels.
  const FrameInfo& frame(int index) const;
  /// The stored pixels on white, not yet oriented. Throws Error for damaged or truncated data.
  Pixmap decode(int index) const;

 private:
  Bytes bytes_;
  FileFormat format_;
  std::shared_ptr<const std::vector<FrameInfo>> frames_;
};

/// `format` is PNG, JPEG (quality 90) or WebP (lossless). PNG and JPEG record the `resolution`.
Bytes encode(const Pixmap& pixels, FileFormat format, int resolution = 0);

}  // namespace octavo

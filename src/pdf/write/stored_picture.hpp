/// Pictures in the codings that a PDF holds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "imaging/resize.hpp"
#include "octavo/bytes.hpp"

namespace octavo::pdf {

struct StoredPicture {
  enum class Coding : std::uint8_t { raw, png, jpeg };

  std::string data;
  Coding coding = Coding::raw;
  Size size;
  int channels = 1;
  int bits = 8;
  Orientation orientation;
};

enum class Loss : bool {
  none,
  /// A photograph or a noisy scan becomes a JPEG. Text and drawings stay exact.
  if_noisy,
};

/// In as few channels and bits as the pixels need.
StoredPicture stored_picture(const Pixmap& pixels, Loss loss);

/// A frame of an image file, without loss or metadata. Most JPEGs and PNGs are not coded again.
StoredPicture stored_picture(const Bytes& file, int frame = 0);

/// The same picture without EXIF, XMP, thumbnails, comments or whatever follows its end.
/// Throws Error if it is no well-formed JPEG.
std::string jpeg_without_metadata(std::string_view jpeg);

}  // namespace octavo::pdf

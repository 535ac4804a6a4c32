/// What each file format provides to codecs.cpp.
///
/// libjpeg and libpng report errors to a function that must not return. Ours throw, and the
/// exception unwinds through the C library, which keeps all its state in an object that we free.
#pragma once

#include <cstdio>
#include <memory>
#include <string_view>
#include <vector>

#include "imaging/codecs.hpp"

namespace octavo::formats {

/// Cameras leave a few stray bytes after a JPEG's coded data. More mean that the decoder lost its
/// place, and filled the picture too soon.
inline constexpr int kMostStrayJpegBytes = 16;

/// Reads a file or memory alike, so that a header or one frame does not cost the whole file.
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
Stream open_stream(const Bytes& file);

[[noreturn]] void truncated(std::string_view format);
[[noreturn]] void damaged(std::string_view format, std::string_view cause);

/// Takes the orientation from an EXIF block, and the resolution if `frame` has none.
void read_exif(std::string_view exif, FrameInfo& frame);

std::vector<FrameInfo> jpeg_frames(const Bytes& file);
Pixmap decode_jpeg(const Bytes& file, const FrameInfo& frame);
/// Throws where decoding would find the data damaged, but keeps no pixels.
void check_jpeg(const Bytes& file);
Bytes encode_jpeg(const Pixmap& pixels, int resolution);

std::vector<FrameInfo> png_frames(const Bytes& file);
Pixmap decode_png(const Bytes& file, const FrameInfo& frame);
Bytes encode_png(const Pixmap& pixels, int resolution);

std::vector<FrameInfo> tiff_frames(const Bytes& file);
Pixmap decode_tiff(const Bytes& file, const FrameInfo& frame);
/// As `check_jpeg`, for a first frame that is in strips.
void check_tiff(const Bytes& file);

std::vector<FrameInfo> webp_frames(const Bytes& file);
Pixmap decode_webp(const Bytes& file, const FrameInfo& frame);
Bytes encode_webp(const Pixmap& pixels);

std::vector<FrameInfo> bmp_or_gif_frames(const Bytes& file);
Pixmap decode_bmp_or_gif(const Bytes& file, const FrameInfo& frame);

}  // namespace octavo::formats

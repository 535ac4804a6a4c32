/// Makes Images. Their `path` is left for the runner to fill.
#pragma once

#include <functional>
#include <string>

#include "imaging/codecs.hpp"
#include "octavo/schema.hpp"

namespace octavo {

/// An Image of pixels in memory. Its `data` is encoded when read, as `format_of(image_type)`.
Image image_from_pixels(Pixmap pixels, int resolution = 0, std::string image_type = "file");

/// An Image whose pixels `draw` makes, at any size, when they are needed.
Image lazy_image(std::function<Pixmap()> draw, Size size, int resolution, std::string image_type);

/// An Image of a file's first frame: upright, with square pixels, at the resolution that the file
/// states. Only the header is read now. Throws Error if it is no image, or is past a limit.
Image image_from_bytes(const Bytes& file, std::string image_type = "file");

/// As `image_from_bytes`, for any frame. Its `data` is the file itself if that holds just this
/// picture as it is shown.
Image image_from_frame(const ImageFile& file, int frame, std::string image_type = "file");

/// As `image_from_frame`, but decoded now, so that damage is found by the stage that reads the
/// file. The pixels are kept for the next stage.
Image checked_image(const ImageFile& file, int frame, std::string image_type = "file");

/// "webp" and "jpeg" mean those formats. Every other `imageType` means PNG.
FileFormat format_of(const std::string& image_type);

}  // namespace octavo

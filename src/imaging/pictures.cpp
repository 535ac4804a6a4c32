#include "imaging/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "imaging/limits.hpp"

namespace octavo {
namespace {

class PixelPicture final : public Picture {
 public:
  PixelPicture(Pixmap pixels, int resolution, Format format)
      : pixels_(std::move(pixels)), resolution_(resolution), format_(format) {}

  Pixmap pixels(Size size, Channels channels) const override {
    check_pixels(size.width, size.height);
    return resize(pixels_, size, channels);
  }
  Size detail() const override { return pixels_.size(); }
  Bytes encoded() const override { return encode(pixels_, format_, resolution_); }

 private:
  Pixmap pixels_;
  int resolution_;
  Format format_;
};

class FramePicture final : public Picture {
 public:
  FramePicture(ImageFile file, int frame, const Image& image)
      : file_(std::move(file)),
        frame_(frame),
        size_(image.size()),
        resolution_(image.resolution),
        format_(format_of(image.imageType)) {}

  Pixmap pixels(Size size, Channels channels) const override {
    check_pixels(size.width, size.height);
    return resize(upright(), size, channels);
  }
  Size detail() const override { return size_; }

  Bytes encoded() const override {
    const FrameInfo& info = file_.frame(frame_);
    if (file_.frame_count() == 1 && info.orientation == Orientation{} && info.size == size_) {
      return file_.bytes().load();
    }
    return encode(pixels(size_, Channels::native), format_, resolution_);
  }

  void release() const override {
    const std::scoped_lock lock(mutex_);
    upright_ = {};
  }

 private:
  Pixmap upright() const {
    const std::scoped_lock lock(mutex_);
    if (upright_.empty())
      upright_ = oriented(file_.decode(frame_), file_.frame(frame_).orientation);
    return upright_;
  }

  ImageFile file_;
  int frame_;
  Size size_;
  int resolution_;
  Format format_;
  mutable std::mutex mutex_;
  mutable Pixmap upright_;
};

}  // namespace

Image image_from_pixels(Pixmap pixels, int resolution, std::string image_type) {
  const Size size = pixels.size();
  auto picture =
      std::make_shared<PixelPicture>(std::move(pixels), resolution, format_of(image_type));
  return {.resolution = resolution,
          .data = std::move(picture),
          .imageType = std::move(image_type),
          .height = size.height,
          .width = size.width};
}

Image image_from_bytes(const Bytes& file, std::string image_type) {
  return image_from_frame(ImageFile(file), 0, std::move(image_type));
}

Image image_from_frame(const ImageFile& file, int frame, std::string image_type) {
  const FrameInfo& info = file.frame(frame);
  Size size = info.size;
  double resolution = 0;
  // Files also state 1 dpi, or 1 by 300, where they mean nothing.
  const auto [low, high] = std::minmax(info.x_resolution, info.y_resolution);
  if (low >= 10 && high <= 100'000 && high <= 4.5 * low) {
    resolution = high;
    // A fine fax is 204 by 196, which is square enough to leave its pixels sharp.
    if (high > 1.1 * low) {
      size = {static_cast<int>(std::lround(size.width * high / info.x_resolution)),
              static_cast<int>(std::lround(size.height * high / info.y_resolution))};
    }
  }
  size = info.orientation.of(size);
  Image image{.resolution = static_cast<int>(std::lround(resolution)),
              .imageType = std::move(image_type),
              .height = size.height,
              .width = size.width};
  image.data = std::make_shared<FramePicture>(file, frame, image);
  return image;
}

Format format_of(const std::string& image_type) {
  if (image_type == "webp") return Format::webp;
  return image_type == "jpeg" ? Format::jpeg : Format::png;
}

}  // namespace octavo

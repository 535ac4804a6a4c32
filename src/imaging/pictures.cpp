#include "imaging/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <utility>

#include "imaging/limits.hpp"

namespace octavo {
namespace {

class PixelPicture final : public Picture {
 public:
  PixelPicture(Pixmap pixels, int resolution, FileFormat format)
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
  FileFormat format_;
};

class LazyPicture final : public Picture {
 public:
  /// `file` is what `encoded` gives, if there is one.
  LazyPicture(std::function<Pixmap()> draw, const Image& image, std::optional<Bytes> file)
      : draw_(std::move(draw)),
        file_(std::move(file)),
        size_(image.size()),
        resolution_(image.resolution),
        format_(format_of(image.imageType)) {}

  Pixmap pixels(Size size, Channels channels) const override {
    check_pixels(size.width, size.height);
    return resize(drawn(), size, channels);
  }
  Size detail() const override { return size_; }
  Bytes encoded() const override {
    return file_ ? file_->load() : encode(pixels(size_, Channels::native), format_, resolution_);
  }
  void release() const override {
    const std::scoped_lock lock(mutex_);
    kept_ = {};
  }

 private:
  Pixmap drawn() const {
    const std::scoped_lock lock(mutex_);
    if (kept_.empty()) kept_ = draw_();
    return kept_;
  }

  std::function<Pixmap()> draw_;
  std::optional<Bytes> file_;
  Size size_;
  int resolution_;
  FileFormat format_;
  mutable std::mutex mutex_;
  mutable Pixmap kept_;
};

Image blank_image(Size size, int resolution, std::string image_type) {
  return {.resolution = resolution,
          .imageType = std::move(image_type),
          .height = size.height,
          .width = size.width};
}

}  // namespace

Image image_from_pixels(Pixmap pixels, int resolution, std::string image_type) {
  Image image = blank_image(pixels.size(), resolution, std::move(image_type));
  image.data =
      std::make_shared<PixelPicture>(std::move(pixels), resolution, format_of(image.imageType));
  return image;
}

Image lazy_image(std::function<Pixmap()> draw, Size size, int resolution, std::string image_type) {
  Image image = blank_image(size, resolution, std::move(image_type));
  image.data = std::make_shared<LazyPicture>(std::move(draw), image, std::nullopt);
  return image;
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
  const bool as_shown =
      file.frame_count() == 1 && info.orientation == Orientation{} && size == info.size;
  Image image = blank_image(info.orientation.of(size), static_cast<int>(std::lround(resolution)),
                            std::move(image_type));
  image.data = std::make_shared<LazyPicture>(
      [file, frame] { return oriented(file.decode(frame), file.frame(frame).orientation); }, image,
      as_shown ? std::optional(file.bytes()) : std::nullopt);
  return image;
}

Image checked_image(const ImageFile& file, int frame, std::string image_type) {
  Image image = image_from_frame(file, frame, std::move(image_type));
  const FrameInfo& info = file.frame(frame);
  image.picture().pixels(info.orientation.of(info.size), Channels::native);
  return image;
}

FileFormat format_of(const std::string& image_type) {
  if (image_type == "webp") return FileFormat::webp;
  return image_type == "jpeg" ? FileFormat::jpeg : FileFormat::png;
}

}  // namespace octavo

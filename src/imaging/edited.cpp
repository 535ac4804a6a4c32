#include "imaging/edited.hpp"

#include <mutex>
#include <utility>

#include "imaging/limits.hpp"
#include "imaging/pictures.hpp"

namespace octavo {
namespace {

class EditedPicture final : public Picture {
 public:
  EditedPicture(Image source, Channels channels, std::function<void(Pixmap&)> edit,
                FileFormat format)
      : source_(std::move(source)), channels_(channels), edit_(std::move(edit)), format_(format) {
    edited();
  }

  Pixmap pixels(Size size, Channels channels) const override {
    check_pixels(size.width, size.height);
    return resize(edited(), size, channels);
  }
  Size detail() const override { return source_.size(); }
  Bytes encoded() const override { return encode(edited(), format_, source_.resolution); }

  void release() const override {
    source_.picture().release();
    const std::scoped_lock lock(mutex_);
    edited_ = {};
  }

 private:
  Pixmap edited() const {
    const std::scoped_lock lock(mutex_);
    if (edited_.empty()) {
      Pixmap pixels = source_.pixels(channels_).clone();
      edit_(pixels);
      edited_ = std::move(pixels);
    }
    return edited_;
  }

  Image source_;
  Channels channels_;
  std::function<void(Pixmap&)> edit_;
  FileFormat format_;
  mutable std::mutex mutex_;
  mutable Pixmap edited_;
};

}  // namespace

Image edited_image(const Image& source, Channels channels, std::function<void(Pixmap&)> edit,
                   std::string image_type) {
  Image image = source;
  image.data =
      std::make_shared<EditedPicture>(source, channels, std::move(edit), format_of(image_type));
  image.imageType = std::move(image_type);
  return image;
}

}  // namespace octavo

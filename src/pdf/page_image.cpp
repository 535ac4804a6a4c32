#include "pdf/page_image.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "imaging/limits.hpp"
#include "imaging/pictures.hpp"

namespace octavo {
namespace {

/// The most that `detail` offers: an A0 sheet at 250 dpi.
constexpr double kMaxDetail = 100e6;

Size rounded(double width, double height) {
  return {std::max(1, static_cast<int>(std::lround(width))),
          std::max(1, static_cast<int>(std::lround(height)))};
}

class PagePicture final : public Picture {
 public:
  PagePicture(PdfFilePtr file, int index, const PdfPage& page, const Image& image)
      : file_(std::move(file)),
        index_(index),
        page_(page),
        size_(image.size()),
        resolution_(image.resolution),
        format_(format_of(image.imageType)) {}

  Pixmap pixels(Size size, Channels channels) const override {
    check_pixels(size.width, size.height);
    // A scan is decoded once, whatever sizes and channels stages then ask for.
    const PdfView view = page_.scan_resolution > 0
                             ? PdfView{.page = useful(size.width > size_.width ? size : size_),
                                       .channels = Channels::native}
                             : PdfView{.page = size, .channels = channels};
    const std::scoped_lock lock(mutex_);
    if (kept_.size() != view.page || kept_channels_ != view.channels) {
      kept_ = {};
      kept_ = file_->render(index_, view);
      kept_channels_ = view.channels;
    }
    return resize(kept_, size, channels);
  }

  PageOfPdf source() const { return {file_, index_}; }
  Size detail() const override { return useful(size_); }
  Bytes encoded() const override {
    return encode(pixels(size_, Channels::rgb), format_, resolution_);
  }
  void release() const override {
    const std::scoped_lock lock(mutex_);
    kept_ = {};
  }

 private:
  /// `size`, or less if more would show nothing new or take too much memory.
  Size useful(Size size) const {
    double scale = std::sqrt(kMaxDetail / (page_.width * page_.height));
    if (page_.scan_resolution > 0) scale = std::min(scale, page_.scan_resolution / 72);
    if (page_.width * scale > size.width + 1) return size;
    const Size own = rounded(page_.width * scale, page_.height * scale);
    return {std::min(own.width, size.width), std::min(own.height, size.height)};
  }

  PdfFilePtr file_;
  int index_;
  PdfPage page_;
  Size size_;
  int resolution_;
  FileFormat format_;
  mutable std::mutex mutex_;
  mutable Pixmap kept_;
  mutable Channels kept_channels_ = Channels::native;
};

}  // namespace

Size pixel_size(const PdfPage& page, double resolution) {
  const double width = std::ceil(page.width * resolution / 72 - 0.001);
  const double height = std::ceil(page.height * resolution / 72 - 0.001);
  if (std::isnan(width + height) || std::max(width, height) > kMaxSide) {
    fail("At {} dpi the page is past the limit of {} pixels a side. Lower the resolution.",
         resolution, kMaxSide);
  }
  return rounded(width, height);
}

Affine to_pixels(const PdfPage& page, double resolution) {
  const Size size = pixel_size(page, resolution);
  return Affine::scaling(size.width / page.width, size.height / page.height);
}

Image page_image(PdfFilePtr file, int index, const PdfPage& page, double resolution,
                 std::string image_type) {
  const Size size = pixel_size(page, resolution);
  Image image{.resolution = static_cast<int>(std::lround(resolution)),
              .imageType = std::move(image_type),
              .height = size.height,
              .width = size.width};
  image.data = std::make_shared<PagePicture>(std::move(file), index, page, image);
  return image;
}

std::optional<PageOfPdf> page_of(const Image& image) {
  const auto* page = dynamic_cast<const PagePicture*>(image.data.get());
  return page != nullptr ? std::optional(page->source()) : std::nullopt;
}

}  // namespace octavo

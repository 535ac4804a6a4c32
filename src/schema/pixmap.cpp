#include "octavo/pixmap.hpp"

#include <algorithm>
#include <utility>

namespace octavo {

Pixmap::Pixmap(Size size, int channels)
    : size_(size),
      channels_(channels),
      stride_(static_cast<std::size_t>(size.width) * channels),
      data_(new std::uint8_t[stride_ * size.height], [](const std::uint8_t* p) { delete[] p; }) {}

Pixmap::Pixmap(Size size, int channels, std::uint8_t fill) : Pixmap(size, channels) {
  std::fill_n(data_.get(), stride_ * size.height, fill);
}

Pixmap::Pixmap(Size size, int channels, std::size_t stride, std::shared_ptr<std::uint8_t> data)
    : size_(size), channels_(channels), stride_(stride), data_(std::move(data)) {}

Pixmap Pixmap::view(int x, int y, Size size) const {
  const int left = std::clamp(x, 0, width());
  const int top = std::clamp(y, 0, height());
  const Size inside{std::clamp(x + size.width, left, width()) - left,
                    std::clamp(y + size.height, top, height()) - top};
  const std::size_t offset = top * stride_ + static_cast<std::size_t>(left) * channels_;
  return {inside, channels_, stride_, {data_, data_.get() + offset}};
}

Pixmap Pixmap::clone() const {
  Pixmap copy(size_, channels_);
  for (int y = 0; y < height(); ++y) std::copy_n(row(y), copy.stride_, copy.row(y));
  return copy;
}

}  // namespace octavo

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace octavo {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

/// Opaque 8-bit pixels, top row first: grey, or interleaved R, G, B.
///
/// Copies and views share the pixels. Write only to a Pixmap that you allocated or cloned.
class Pixmap {
 public:
  Pixmap() = default;
  /// Allocates without clearing. `channels` is 1 or 3.
  Pixmap(Size size, int channels);
  Pixmap(Size size, int channels, std::uint8_t fill);
  /// Adopts rows that lie `stride` bytes apart.
  Pixmap(Size size, int channels, std::size_t stride, std::shared_ptr<std::uint8_t> data);

  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }
  int channels() const { return channels_; }
  std::size_t stride() const { return stride_; }
  bool empty() const { return size_.width == 0 || size_.height == 0; }

  const std::uint8_t* row(int y) const { return data_.get() + y * stride_; }
  std::uint8_t* row(int y) { return data_.get() + y * stride_; }

  /// The part of the rectangle that lies inside, sharing these pixels.
  Pixmap view(int x, int y, Size size) const;
  /// A copy with pixels of its own and no gaps between rows.
  Pixmap clone() const;

 private:
  Size size_;
  int channels_ = 1;
  std::size_t stride_ = 0;
  std::shared_ptr<std::uint8_t> data_;
};

}  // namespace octavo

/// The largest input that Octavo takes. docs/limits.md states the same figures.
#pragma once

#include <cstdint>

#include "base/fail.hpp"

namespace octavo {

inline constexpr std::int64_t kMaxPixels = 300'000'000;  // An A0 sheet at 400 dpi is 248 million.
inline constexpr int kMaxSide = 1'000'000;
inline constexpr int kMaxPages = 100'000;
inline constexpr std::uint64_t kMaxFileBytes = 4'000'000'000;

/// Throws Error unless a picture of this size may be allocated.
inline void check_pixels(std::int64_t width, std::int64_t height) {
  if (width <= 0 || height <= 0) fail("The picture has no pixels: it is {} by {}.", width, height);
  if (width > kMaxSide || height > kMaxSide || width * height > kMaxPixels) {
    fail("{} by {} pixels is past the limit of {} megapixels, or {} a side. Lower the resolution.",
         width, height, kMaxPixels / 1'000'000, kMaxSide);
  }
}

inline void check_pages(std::int64_t count) {
  if (count > kMaxPages) fail("The file is past the limit of {} pages. Split it.", kMaxPages);
}

}  // namespace octavo

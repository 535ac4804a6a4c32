#include "vision/letterbox.hpp"

#include <algorithm>

#include "imaging/interpolate.hpp"

namespace octavo {

Letterbox::Letterbox(Size source, Size limit, Style style, int stride)
    : scale(std::min(1.0 * limit.width / source.width, 1.0 * limit.height / source.height)),
      input(limit),
      fill(style.fill) {
  const auto fit = [&](int side) {
    return std::max(1,
                    static_cast<int>(style.rounds ? std::nearbyint(side * scale) : side * scale));
  };
  fitted = {fit(source.width), fit(source.height)};
  if (stride > 0)
    input = {whole_strides(fitted.width, stride), whole_strides(fitted.height, stride)};
  if (style.centred) {
    left = (input.width - fitted.width) / 2;
    top = (input.height - fitted.height) / 2;
  }
}

Pixmap Letterbox::filled_with(const Pixmap& pixels) const {
  const Pixmap picture = interpolated(pixels, fitted, Kernel::linear);
  Pixmap whole(input, picture.channels(), fill);
  Pixmap place = whole.view(left, top, fitted);
  for (int y = 0; y < fitted.height; ++y) {
    std::copy_n(picture.row(y), fitted.width * picture.channels(), place.row(y));
  }
  return whole;
}

Rect Letterbox::to_source(const Rect& rect) const {
  return {{(rect.centre.x - left) / scale, (rect.centre.y - top) / scale},
          rect.width / scale,
          rect.height / scale,
          rect.angle};
}

}  // namespace octavo

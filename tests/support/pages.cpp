#include "support/pages.hpp"

#include "geometry/box.hpp"
#include "imaging/draw.hpp"
#include "imaging/font.hpp"
#include "imaging/pictures.hpp"

namespace octavo::test {

Box Page::write(std::string_view text, Point centre, double angle, int size) {
  Pixmap line = Font().render(text, size, 10'000);
  for (int y = 0; y < line.height(); ++y) {
    for (int x = 0; x < line.width(); ++x) line.row(y)[x] = 255 - line.row(y)[x];
  }
  Box box = box_from_rect({centre, 1.0 * line.width(), 1.0 * line.height(), angle});
  paste(pixels_, rect_of(box), line);
  box.text = text;
  return box;
}

Row Page::row(const std::vector<Box>& boxes) const {
  return {{"image", image_from_pixels(pixels_.clone())},
          {"boxes", DetectorOutput{.bboxes = boxes}}};
}

int ink_outside(const Pixmap& grey, const std::vector<Box>& boxes, int slack) {
  Pixmap rest = with_channels(grey, Channels::rgb).clone();
  for (const Box& box : boxes) fill(rest, rect_of(box).padded(slack), {255, 255, 255});
  int count = 0;
  for (int y = 0; y < rest.height(); ++y) {
    const std::uint8_t* row = rest.row(y);
    for (int x = 0, end = 3 * rest.width(); x < end; x += 3) count += row[x] < 128 ? 1 : 0;
  }
  return count;
}

}  // namespace octavo::test

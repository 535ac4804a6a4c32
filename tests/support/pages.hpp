#pragma once

#include <string_view>

#include "geometry/polygon.hpp"
#include "octavo/row.hpp"

namespace octavo::test {

/// A white page to write on.
class Page {
 public:
  explicit Page(Size size) : pixels_(size, 1, 255) {}

  /// Writes a line that reads at `angle`, and returns its box, which has a little room to spare.
  Box write(std::string_view text, Point centre, double angle = 0, int size = 32);

  Pixmap& pixels() { return pixels_; }
  /// A row with the page in `image`, and `boxes` in a column of that name.
  Row row(const std::vector<Box>& boxes = {}) const;

 private:
  Pixmap pixels_;
};

/// How many dark pixels lie further than `slack` from every box.
int ink_outside(const Pixmap& grey, const std::vector<Box>& boxes, int slack = 0);

}  // namespace octavo::test

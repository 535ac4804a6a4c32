#include "text/layout.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

/// No page has a wider gap, and a stray box far away must not cost gigabytes.
constexpr double kLongestGap = 2000;

int typical_character_width(const std::vector<Box>& boxes) {
  std::vector<int> widths;
  for (const Box& box : boxes) {
    if (!box.text.empty())
      widths.push_back(box.width / static_cast<int>(count_code_points(box.text)));
  }
  return std::max(1, typical_size(std::move(widths)));
}

/// The whole number of `unit`s in `distance`, and at least one.
std::size_t steps(double distance, double unit) {
  return static_cast<std::size_t>(unit > 0 ? std::clamp(distance / unit, 1.0, kLongestGap) : 1);
}

}  // namespace

Document plain_document(std::vector<Box> boxes, std::string_view separator) {
  Document document{.bboxes = std::move(boxes)};
  for (const Box& box : document.bboxes) {
    if (&box != document.bboxes.data()) document.text += separator;
    document.text += box.text;
  }
  return document;
}

Document formatted_document(std::vector<Box> boxes, double tolerance) {
  const double line_pitch = 2.0 * typical_height(boxes);
  const double character_width = typical_character_width(boxes);
  Document document;
  document.bboxes.reserve(boxes.size());
  double y = 0;
  for (const Line& line : find_lines(boxes, tolerance)) {
    const std::size_t breaks = steps(line.front().y - y, line_pitch);
    y = line.front().y;
    document.text.append(document.bboxes.empty() ? breaks - 1 : breaks, '\n');
    double x = 0;
    for (const Placed& placed : line) {
      document.text.append(steps(placed.x - x, character_width), ' ');
      document.text += boxes[placed.index].text;
      document.bboxes.push_back(std::move(boxes[placed.index]));
      x = placed.x + placed.width;
    }
  }
  return document;
}

}  // namespace octavo

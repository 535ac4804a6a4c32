#include "stages/recognize/regions.hpp"

#include <optional>

#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "imaging/warp.hpp"
#include "stages/bboxes.hpp"

namespace octavo {
namespace {

constexpr double kNestedCoverage = 0.6;

/// Lines that cross are not each other's parts or neighbours.
bool are_parallel(const Box& a, const Box& b) {
  const double between =
      std::remainder(along_text(rect_of(a)).angle - along_text(rect_of(b)).angle, 180);
  return std::abs(between) < 3 || (!is_rotated(a) && !is_rotated(b));
}

bool is_nested(std::span<const Box> boxes, const BoxIndex& index, std::size_t i) {
  return std::ranges::any_of(index.meeting(bounds_of(boxes[i])), [&](std::size_t other) {
    const double excess = area(boxes[other]) - area(boxes[i]);
    return (excess > 0 || (excess == 0 && other < i)) && are_parallel(boxes[i], boxes[other]) &&
           coverage(boxes[i], boxes[other]) >= kNestedCoverage;
  });
}

/// Box `i` as a line, each end longer by `ratio` heights, or as far as the next box on that line.
Rect lengthened(std::span<const Box> boxes, const BoxIndex& index, std::size_t i, double ratio) {
  Rect line = along_text(rect_of(boxes[i]));
  const double growth = ratio * line.height;
  double before = growth;
  double after = growth;
  const Affine to_line = line.to_page().inverse();
  for (const std::size_t j : index.meeting(bounds_of(boxes[i]).padded(growth))) {
    if (j == i || !are_parallel(boxes[i], boxes[j])) continue;
    const Bounds other = bounds_of(to_line(corners(boxes[j])));
    const double shared =
        std::min(other.bottom, line.height / 2) - std::max(other.top, -line.height / 2);
    if (shared < std::min(line.height, other.height()) / 2) continue;
    const double end = line.width / 2;
    if (other.right > end) after = std::min(after, std::max(0.0, other.left - end));
    if (other.left < -end) before = std::min(before, std::max(0.0, -end - other.right));
  }
  line.centre = line.to_page()(Point{(after - before) / 2, 0});
  line.width += before + after;
  return line;
}

/// The lines to read, in the Image's pixels.
std::vector<Rect> lines_of(const Regions& options, const std::vector<Box>& boxes, Size image) {
  const Bounds page{0, 0, 1.0 * image.width, 1.0 * image.height};
  const BoxIndex index(boxes);
  std::vector<Rect> lines;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].width <= 0 || boxes[i].height <= 0 || !bounds_of(boxes[i]).meets(page)) continue;
    if (options.dropNested && is_nested(boxes, index, i)) continue;
    lines.push_back(lengthened(boxes, index, i, options.endPadding));
  }
  return lines;
}

}  // namespace

std::vector<Box> Regions::read_regions(const Call& call, const LineReader& reader) const {
  const auto& image = call.input<Image>();
  const std::vector<Rect> regions = lines_of(*this, bboxes_of(call.inputs().at(1)), image.size());
  if (regions.empty()) return {};
  const Pixmap page = image.picture().pixels(scaled(image.size(), scaleFactor), reader.channels);
  const Affine to_image = stretch(page.size(), image.size());
  const Affine to_page = to_image.inverse();
  std::optional<OrientationModel> model;
  if (detectLineOrientation && !oriModel.empty()) model.emplace(call, oriModel);

  const auto read = [&](const Rect& line) {
    if (model)
      return read_line(reader, page, model->is_inverted(page, line) ? inverted(line) : line);
    return (detectLineOrientation ? read_either_way : read_line)(reader, page, line);
  };
  std::vector<std::vector<Box>> found(regions.size());
  parallel_for(regions.size(), [&](std::size_t i) {
    const Rect& region = regions[i];
    const Rect on_page{to_page(region.centre), region.width * scaleFactor,
                       region.height * scaleFactor, region.angle};
    const LineOnPage line = read(on_page.padded(padding));
    if (line.reading.words.empty() || line.reading.score < scoreThreshold) return;
    const Box whole = region_box(line, region);
    if (onlyRotated && !is_rotated(whole)) return;
    found[i] = boxLevel == "word" ? word_boxes(line, to_image) : std::vector{whole};
  });

  std::vector<Box> boxes;
  for (const std::vector<Box>& line : found) boxes.insert(boxes.end(), line.begin(), line.end());
  return boxes;
}

}  // namespace octavo

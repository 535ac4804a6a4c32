#include "stages/recognize/regions.hpp"

#include <iterator>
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

/// `line` with its ends moved out by `along` and its top and bottom by `across`, but none of them
/// into one of `others`, the boxes that are parallel to it.
Rect grown(const Rect& line, double along, double across, std::span<const Quad> others) {
  const Bounds own{-line.width / 2, -line.height / 2, line.width / 2, line.height / 2};
  Bounds room{own.left - along, own.top - across, own.right + along, own.bottom + across};
  const Affine to_line = line.to_page().inverse();
  for (const Quad& quad : others) {
    const Bounds other = bounds_of(to_line(quad));
    const double shared = std::min(other.bottom, own.bottom) - std::max(other.top, own.top);
    if (shared >= std::min(own.height(), other.height()) / 2) {
      if (other.left < own.left) room.left = std::clamp(other.right, room.left, own.left);
      if (other.right > own.right) room.right = std::clamp(other.left, own.right, room.right);
    } else if (other.left < own.right && other.right > own.left) {
      if (other.top < own.top) room.top = std::clamp(other.bottom, room.top, own.top);
      if (other.bottom > own.bottom) room.bottom = std::clamp(other.top, own.bottom, room.bottom);
    }
  }
  const Point centre{(room.left + room.right) / 2, (room.top + room.bottom) / 2};
  return {line.to_page()(centre), room.width(), room.height(), line.angle};
}

/// A line to read, in the Image's pixels.
struct Region {
  Rect line;  ///< With `endPadding`.
  Rect crop;  ///< With `padding` too.
};

std::vector<Region> regions_of(const Regions& options, const std::vector<Box>& boxes, Size image,
                               bool blocks) {
  const Bounds page{0, 0, 1.0 * image.width, 1.0 * image.height};
  const BoxIndex index(boxes);
  std::vector<Region> regions;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].width <= 0 || boxes[i].height <= 0 || !bounds_of(boxes[i]).meets(page)) continue;
    if (options.dropNested && is_nested(boxes, index, i)) continue;
    const Rect line = blocks ? rect_of(boxes[i]) : along_text(rect_of(boxes[i]));
    const double ends =
        options.endPadding * (blocks ? std::min(line.height, line_height_on(image)) : line.height);
    const double padding = options.padding / options.scaleFactor / 2;
    std::vector<Quad> others;
    for (const std::size_t j : index.meeting(bounds_of(boxes[i]).padded(ends + 2 * padding))) {
      if (j != i && are_parallel(boxes[i], boxes[j])) others.push_back(corners(boxes[j]));
    }
    regions.push_back({grown(line, ends, 0, others), grown(line, ends + padding, padding, others)});
  }
  return regions;
}

std::vector<LineOnPage> read_crops(const Regions& options, const Call& call,
                                   const LineReader& reader, const Pixmap& page,
                                   std::span<const Rect> crops) {
  std::optional<OrientationModel> model;
  if (options.detectLineOrientation) {
    if (options.oriModel.empty()) return read_page_lines(reader, page, crops);
    model.emplace(call, options.oriModel);
  }
  std::vector<LineOnPage> lines(crops.size());
  parallel_for(crops.size(), [&](std::size_t i) {
    const bool is_inverted = model && model->is_inverted(page, crops[i]);
    lines[i] = read_line(reader, page, is_inverted ? inverted(crops[i]) : crops[i]);
  });
  return lines;
}

/// A block's shape says nothing of which way its text runs, so each is first read as it lies.
std::vector<LineOnPage> read_blocks(const Regions& options, const Call& call,
                                    const LineReader& reader, const Pixmap& page,
                                    std::span<const Rect> crops) {
  std::vector<LineOnPage> blocks(crops.size());
  parallel_for(crops.size(), [&](std::size_t i) {
    blocks[i] = read_line(reader, page, crops[i]);
    if (!options.detectLineOrientation || blocks[i].reading.score >= reader.sure_score) return;
    LineOnPage turned = read_crops(options, call, reader, page, crops.subspan(i, 1)).at(0);
    if (turned.reading.score > blocks[i].reading.score) blocks[i] = std::move(turned);
  });
  return blocks;
}

}  // namespace

bool Regions::has_blocks(const Call& call) {
  const auto* found = call.inputs().at(1).get_if<DetectorOutput>();
  return found != nullptr && found->type == "layout";
}

std::vector<Box> Regions::read_regions(const Call& call, const LineReader& reader) const {
  return read(call, reader, bboxes_of(call.inputs().at(1)), has_blocks(call));
}

std::vector<Box> Regions::read_regions(const Call& call, const LineReader& reader,
                                       const std::vector<Box>& lines) const {
  return read(call, reader, lines, false);
}

std::vector<Box> Regions::read(const Call& call, const LineReader& reader,
                               const std::vector<Box>& given, bool blocks) const {
  const auto& image = call.input<Image>();
  const std::vector<Region> regions = regions_of(*this, given, image.size(), blocks);
  if (regions.empty()) return {};
  const Pixmap page = image.picture().pixels(scaled(image.size(), scaleFactor), reader.channels);
  const Affine to_image = stretch(page.size(), image.size());
  const Affine to_page = to_image.inverse();
  std::vector<Rect> crops;
  crops.reserve(regions.size());
  for (const auto& [line, crop] : regions) {
    crops.push_back(
        {to_page(crop.centre), crop.width * scaleFactor, crop.height * scaleFactor, crop.angle});
  }
  const std::vector<LineOnPage> lines =
      (blocks ? read_blocks : read_crops)(*this, call, reader, page, crops);

  std::vector<Box> boxes;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].reading.words.empty() || lines[i].reading.score < scoreThreshold) continue;
    const Box whole = region_box(lines[i], regions[i].line);
    if (onlyRotated && !is_rotated(whole)) continue;
    if (boxLevel == "word") {
      std::ranges::move(word_boxes(lines[i], to_image), std::back_inserter(boxes));
    } else {
      boxes.push_back(whole);
    }
  }
  return boxes;
}

}  // namespace octavo

#include "stages/recognize/line_reader.hpp"

#include <numeric>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "geometry/box.hpp"
#include "imaging/warp.hpp"
#include "ocr/image_model.hpp"
#include "ports/inference.hpp"
#include "stages/picture_model.hpp"

namespace octavo {
namespace {

/// A shape that is less oblong than this says nothing of which way its text runs.
constexpr double kOblong = 1.5;
/// A lone narrow character, such as "1", makes a shape up to this many times as tall as wide.
constexpr double kTallestCharacter = 3;
/// Another way up must beat the expected one by this much, since "6" and "9" read well both ways.
constexpr double kClearlyBetter = 0.1;
constexpr std::size_t kScouts = 5;

Rect turned(const Rect& rect, int quarter_turns) {
  const double angle = std::remainder(rect.angle + 90 * quarter_turns, 360);
  const bool sideways = quarter_turns % 2 != 0;
  return {rect.centre, sideways ? rect.height : rect.width, sideways ? rect.width : rect.height,
          angle == -180 ? 180 : angle + 0.0};
}

/// Of the four ways to read `rect`, the one nearest to `angle`.
Rect turned_towards(const Rect& rect, double angle) {
  return turned(rect, static_cast<int>(std::lround(std::remainder(angle - rect.angle, 360) / 90)));
}

bool runs_towards(const Rect& line, double angle) {
  return dot(direction(line.angle), direction(angle)) > 0.5;
}

/// The ways to read a line, the likeliest first, on a page whose text runs at `page_angle`.
std::vector<Rect> ways_to_read(const Rect& line, double page_angle) {
  const Rect as_page = turned_towards(line, page_angle);
  const bool is_sideways = std::abs(std::remainder(as_page.angle - line.angle, 180)) > 45;
  if (!is_sideways) return {as_page, inverted(as_page)};
  if (as_page.height < kTallestCharacter * as_page.width) return {as_page, line, inverted(line)};
  return {line, inverted(line)};
}

/// The wrong way up, an engine may be sure of the two letters that it makes out.
double merit(const LineOnPage& line) { return filled_score(line, 0.5); }

LineOnPage glance_at(const LineReader& reader, const Pixmap& page, const Rect& line) {
  const Rect seen{line.centre, line.width, line.height * (1 + 2 * reader.headroom), line.angle};
  const Crop crop =
      reader.crop_size ? straighten(page, seen.corners(), reader.crop_size(line.width, line.height))
                       : straighten(page, seen);
  return {reader.read(crop.pixels), line, crop.to_source};
}

LineOnPage finished(LineOnPage line) {
  if (line.reading.finish) line.reading = line.reading.finish();
  return line;
}

/// `page_angle` is unset until the page's own direction is known.
LineOnPage glance_either_way(const LineReader& reader, const Pixmap& page, const Rect& line,
                             std::optional<double> page_angle) {
  const std::vector<Rect> ways = ways_to_read(along_text(line), page_angle.value_or(0));
  // Upside down, clean print can read fairly well. Without the page's support, that is not enough.
  const bool follows_page = page_angle && runs_towards(ways[0], *page_angle);
  const double sure = follows_page ? reader.sure_score : (1 + reader.sure_score) / 2;
  LineOnPage best = glance_at(reader, page, ways[0]);
  double to_beat = merit(best) + kClearlyBetter;
  for (std::size_t i = 1; i < ways.size() && merit(best) < sure; ++i) {
    LineOnPage other = glance_at(reader, page, ways[i]);
    if (merit(other) <= to_beat) continue;
    to_beat = merit(other);
    best = std::move(other);
  }
  return best;
}

}  // namespace

Rect along_text(const Rect& rect) {
  if (rect.width >= kOblong * rect.height) return turned(rect, 0);
  if (rect.height >= kOblong * rect.width) return turned(rect, rect.angle > 45 ? -1 : 1);
  return turned_towards(rect, 0);
}

Rect inverted(const Rect& rect) { return turned(rect, 2); }

LineOnPage read_line(const LineReader& reader, const Pixmap& page, const Rect& line) {
  return finished(glance_at(reader, page, line));
}

std::vector<LineOnPage> read_page_lines(const LineReader& reader, const Pixmap& page,
                                        std::span<const Rect> lines) {
  // A few of the longest lines tell which way up the page is.
  std::vector<std::size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    const Rect line = along_text(lines[i]);
    return line.width / line.height;
  });
  std::vector<LineOnPage> read(lines.size());
  const std::size_t scouts = std::min(kScouts, lines.size());
  parallel_for(scouts, [&](std::size_t i) {
    read[order[i]] = glance_either_way(reader, page, lines[order[i]], std::nullopt);
  });
  std::array<double, 4> votes{};
  for (const std::size_t i : std::span(order).first(scouts)) {
    votes[std::lround(read[i].rect.angle / 90) & 3] += merit(read[i]) * read[i].rect.width;
  }
  // A page whose lines run all ways counts as upright.
  const auto most = std::ranges::max_element(votes);
  const bool is_agreed = *most > 0.7 * std::reduce(votes.begin(), votes.end());
  const double up = is_agreed ? 90 * static_cast<double>(most - votes.begin()) : 0;
  // Longest first, so that the workers end together.
  parallel_for(lines.size(), [&](std::size_t i) {
    LineOnPage& line = read[order[i]];
    const bool is_settled = i < scouts && (up == 0 || runs_towards(line.rect, up));
    if (!is_settled) line = glance_either_way(reader, page, lines[order[i]], up);
    line = finished(std::move(line));
  });
  return read;
}

double filled_score(const LineOnPage& line, double letters_a_height) {
  double letters = 0;
  for (const LineWord& word : line.reading.words) {
    letters += static_cast<double>(count_code_points(word.text));
  }
  const double enough = letters_a_height * line.rect.width / line.rect.height;
  return line.reading.score * std::min(1.0, letters / enough);
}

std::vector<Box> word_boxes(const LineOnPage& line, const Affine& to_image) {
  const Affine map = line.to_page.then(to_image);
  std::vector<Box> boxes;
  for (const LineWord& word : line.reading.words) {
    const Box place = box_from_quad(map(word.bounds.corners()));
    boxes.push_back(with_text_of({word.text, word.score}, place));
  }
  return boxes;
}

Box region_box(const LineOnPage& line, const Rect& region) {
  Box box = box_from_rect(enclosing_rect(region.corners(), line.rect.angle));
  for (const LineWord& word : line.reading.words)
    box.text += (box.text.empty() ? "" : " ") + word.text;
  box.score = line.reading.score;
  return box;
}

OrientationModel::OrientationModel(const Call& call, const std::string& model)
    : network_(call.model<Network>("orientation " + model,
                                   [&] { return load_network(picture_model_file(model)); })) {}

bool OrientationModel::is_inverted(const Pixmap& page, const Rect& line) const {
  constexpr Size kInput{160, 80};
  const Pixmap crop = straighten(page, line.corners(), kInput).pixels;
  const NamedTensor input{network_->inputs().at(0).name, image_tensor(crop, kImageNet)};
  const Tensor scores = network_->run({&input, 1}).at(0);
  if (scores.element != Element::float32 || scores.count() != 2) {
    fail("A line orientation model gives two scores, but this one gave {}.", scores.count());
  }
  return scores.values<float>()[1] > scores.values<float>()[0];
}

}  // namespace octavo

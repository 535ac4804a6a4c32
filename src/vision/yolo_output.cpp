#include "vision/yolo_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <span>

#include "base/fail.hpp"

namespace octavo {
namespace {

/// Rounding in 8 or 16 bits can take a probability a little out of range.
constexpr float kSlack = 0.02F;

[[noreturn]] void unreadable(const Tensor& output, std::string_view why) {
  fail("Cannot read the model's output of shape [{}] as YOLO's: {}", fmt::join(output.shape, ", "),
       why);
}

/// An output as a candidate to a row, whichever way it is stored.
class Table {
 public:
  Table(const Tensor& output, bool transposed)
      : output_(output),
        values_(output.values<float>()),
        rows_(output.shape[output.shape.size() - (transposed ? 1 : 2)]),
        fields_(output.shape[output.shape.size() - (transposed ? 2 : 1)]),
        row_step_(transposed ? 1 : fields_),
        field_step_(transposed ? rows_ : 1) {}

  std::size_t rows() const { return rows_; }
  std::size_t fields() const { return fields_; }
  float at(std::size_t row, std::size_t field) const {
    return values_[row * row_step_ + field * field_step_];
  }

  void require_fields(std::size_t count) const {
    if (fields_ >= count) return;
    unreadable(output_, fmt::format("each box needs {} numbers, and has {}.", count, fields_));
  }
  float probability(std::size_t row, std::size_t field) const {
    const float value = at(row, field);
    if (value >= -kSlack && value <= 1 + kSlack) return value;
    unreadable(output_,
               "its scores are not between 0 and 1. If it gives oriented boxes, set task to "
               "\"obb\". If it gives masks or key points, export it again with Ultralytics, which "
               "records that in the file.");
  }
  int kind(std::size_t row, std::size_t field) const {
    const float value = at(row, field);
    if (value >= 0 && value < 1e6F && value == std::trunc(value)) return static_cast<int>(value);
    unreadable(output_, "its classes are not whole numbers.");
  }
  Rect between_corners(std::size_t row, std::size_t first) const {
    return rect_between({at(row, first), at(row, first + 1)},
                        {at(row, first + 2), at(row, first + 3)});
  }
  Rect about_centre(std::size_t row, double radians) const {
    const double angle = radians * 180 / std::numbers::pi;
    return {{at(row, 0), at(row, 1)}, at(row, 2), at(row, 3), angle};
  }

 private:
  const Tensor& output_;
  std::span<const float> values_;
  std::size_t rows_;
  std::size_t fields_;
  std::size_t row_step_;
  std::size_t field_step_;
};

/// 1 or 3 if there are that many of `count` for each cell of a usual set of grids; otherwise 0.
int anchors_per_cell(std::int64_t count, Size input) {
  for (const int finest : {8, 4, 16}) {
    std::int64_t cells = 0;
    for (int stride = finest; stride <= 64; stride *= 2) {
      cells += std::int64_t{input.width / stride} * (input.height / stride);
      if (stride >= 32 && (count == cells || count == 3 * cells)) return count == cells ? 1 : 3;
    }
  }
  return 0;
}

/// A box, how sure the model is that it holds anything (up to YOLOv7), each class's score, and then
/// an angle, or masks or key points, which are passed over.
std::vector<Detection> candidates(const Table& table, const YoloHints& hints, bool objectness,
                                  double threshold) {
  const std::size_t first = objectness ? 5 : 4;
  const std::size_t others = first + (hints.oriented ? 1 : 0);
  table.require_fields(others + std::max<std::size_t>(hints.classes, 1));
  const std::size_t end = first + (hints.classes > 0 ? hints.classes : table.fields() - others);
  std::vector<Detection> found;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::size_t best = first;
    for (std::size_t field = first; field < end; ++field) {
      if (table.probability(row, field) > table.at(row, best)) best = field;
    }
    const float score = table.at(row, best) * (objectness ? table.probability(row, 4) : 1);
    if (score > threshold) {
      const Rect rect = table.about_centre(row, hints.oriented ? table.at(row, end) : 0);
      found.push_back({rect, score, static_cast<int>(best - first)});
    }
  }
  return found;
}

/// Two corners, the score and the class; or if oriented, the centre and size, those, and the angle.
std::vector<Detection> finished_boxes(const Table& table, bool oriented, double threshold) {
  table.require_fields(oriented ? 7 : 6);
  std::vector<Detection> found;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.probability(row, 4) <= threshold) continue;
    found.push_back(
        {oriented ? table.about_centre(row, table.at(row, 6)) : table.between_corners(row, 0),
         table.at(row, 4), table.kind(row, 5)});
  }
  return found;
}

/// YOLOv7's: the picture's number, two corners, the class and the score.
std::vector<Detection> numbered_boxes(const Table& table, double threshold) {
  std::vector<Detection> found;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.probability(row, 6) <= threshold) continue;
    found.push_back({table.between_corners(row, 1), table.at(row, 6), table.kind(row, 5)});
  }
  return found;
}

/// For an output with a candidate to a row.
bool has_objectness(const Tensor& output, const YoloHints& hints) {
  if (anchors_per_cell(output.shape[1], hints.input) == 3) return true;
  const auto classes = static_cast<std::int64_t>(hints.classes > 0 ? hints.classes : hints.labels);
  const std::int64_t spare = output.shape[2] - (hints.oriented ? 5 : 4);
  if (spare <= 1) return false;
  if (spare != classes && spare != classes + 1) {
    unreadable(output, fmt::format("it has either {} or {} classes. Name them all in labels.",
                                   spare - 1, spare));
  }
  return spare > classes;
}

YoloOutput by_layout(const Tensor& output, const YoloHints& hints, double threshold) {
  const std::vector<std::int64_t>& shape = output.shape;
  if (shape.size() == 2 && shape[1] == 7) {
    return {numbered_boxes(Table(output, false), threshold), true};
  }
  if (shape.size() != 3 || shape[0] != 1) {
    unreadable(output, "it is no table of boxes. Export a detector, with its last layer.");
  }
  const bool a_row_each = anchors_per_cell(shape[1], hints.input) > 0;
  if (hints.finished || (!a_row_each && shape[2] == (hints.oriented ? 7 : 6))) {
    return {finished_boxes(Table(output, false), hints.oriented, threshold), true};
  }
  const bool a_column_each =
      anchors_per_cell(shape[2], hints.input) > 0 || (!a_row_each && shape[1] < shape[2]);
  return {candidates(Table(output, a_column_each), hints,
                     !a_column_each && has_objectness(output, hints), threshold)};
}

}  // namespace

YoloOutput read_yolo_output(const Tensor& output, const YoloHints& hints, double threshold) {
  if (output.element != Element::float32) unreadable(output, "it does not hold real numbers.");
  YoloOutput read = by_layout(output, hints, threshold);
  const auto is_speck = [](const Detection& one) { return length(one.rect.centre) < 3; };
  if (!read.detections.empty() && std::ranges::all_of(read.detections, is_speck)) {
    unreadable(output,
               "its boxes are not in pixels. RT-DETR, YOLOX and conversions from TensorFlow Lite "
               "are not supported.");
  }
  return read;
}

}  // namespace octavo

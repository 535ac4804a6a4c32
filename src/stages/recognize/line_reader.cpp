#include "stages/recognize/line_reader.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "imaging/resize.hpp"
#include "imaging/warp.hpp"
#include "ports/inference.hpp"
#include "ports/models.hpp"

namespace octavo {
namespace {

/// A shape that is less oblong than this says nothing of which way its text runs.
constexpr double kOblong = 1.5;
/// A lone narrow character, such as "1", makes a shape up to this many times as tall as wide.
constexpr double kTallestCharacter = 3;
/// Another way up must beat the expected one by this much, since "6" and "9" read well both ways.
constexpr double kClearlyBetter = 0.1;

Rect turned(const Rect& rect, int quarter_turns) {
  const double angle = std::remainder(rect.angle + 90 * quarter_turns, 360);
  const bool sideways = quarter_turns % 2 != 0;
  return {rect.centre, sideways ? rect.height : rect.width, sideways ? rect.width : rect.height,
          angle == -180 ? 180 : angle + 0.0};
}

Rect most_upright(const Rect& rect) {
  return turned(rect, -static_cast<int>(std::lround(std::remainder(rect.angle, 360) / 90)));
}

/// The score, less if there are too few characters to fill the line: the wrong way up, an engine
/// may be sure of the two letters that it makes out.
double merit(const LineOnPage& line) {
  double characters = 0;
  for (const LineWord& word : line.reading.words) {
    characters += static_cast<double>(count_code_points(word.text));
  }
  return line.reading.score * std::min(1.0, 2 * characters * line.rect.height / line.rect.width);
}

}  // namespace

Rect along_text(const Rect& rect) {
  if (rect.width >= kOblong * rect.height) return turned(rect, 0);
  if (rect.height >= kOblong * rect.width) return turned(rect, rect.angle > 45 ? -1 : 1);
  return most_upright(rect);
}

Rect inverted(const Rect& rect) { return turned(rect, 2); }

LineOnPage read_line(const LineReader& reader, const Pixmap& page, const Rect& line) {
  const Crop crop =
      reader.crop_size ? straighten(page, line.corners(), reader.crop_size(line.width, line.height))
                       : straighten(page, line);
  return {reader.read(crop.pixels), line, crop.to_source};
}

LineOnPage read_either_way(const LineReader& reader, const Pixmap& page, const Rect& line) {
  std::vector<Rect> ways{line, inverted(line)};
  const Rect upright = most_upright(line);
  if (upright.height > line.height && upright.height < kTallestCharacter * upright.width) {
    ways.insert(ways.begin(), upright);
  }
  LineOnPage best = read_line(reader, page, ways[0]);
  double to_beat = merit(best) + kClearlyBetter;
  for (std::size_t i = 1; i < ways.size() && merit(best) < reader.sure_score; ++i) {
    LineOnPage other = read_line(reader, page, ways[i]);
    if (merit(other) <= to_beat) continue;
    to_beat = merit(other);
    best = std::move(other);
  }
  return best;
}

OrientationModel::OrientationModel(const Call& call, const std::string& model)
    : network_(call.model<Network>("orientation " + model, [&] {
        const std::optional<Bytes> own = optional_model_file(model, "model.onnx");
        return load_network(own ? *own : model_file(model, "inference.onnx"));
      })) {}

bool OrientationModel::is_inverted(const Pixmap& page, const Rect& line) const {
  constexpr Size kInput{160, 80};
  // The model was trained on B, G, R planes with ImageNet's figures for R, G, B.
  constexpr float kMean[] = {0.485F, 0.456F, 0.406F};
  constexpr float kDeviation[] = {0.229F, 0.224F, 0.225F};
  const Pixmap crop = with_channels(straighten(page, line.corners(), kInput).pixels, Channels::rgb);
  const NamedTensor input{network_->inputs().at(0).name,
                          Tensor::allocate(Element::float32, {1, 3, kInput.height, kInput.width})};
  float* out = input.tensor.values<float>().data();
  for (int plane = 0; plane < 3; ++plane) {
    for (int y = 0; y < kInput.height; ++y) {
      for (int x = 0; x < kInput.width; ++x) {
        const float value = crop.row(y)[3 * x + 2 - plane];
        *out++ = (value / 255 - kMean[plane]) / kDeviation[plane];
      }
    }
  }
  const Tensor scores = network_->run({&input, 1}).at(0);
  if (scores.element != Element::float32 || scores.count() != 2) {
    fail("A line orientation model gives two scores, but this one gave {}.", scores.count());
  }
  return scores.values<float>()[1] > scores.values<float>()[0];
}

}  // namespace octavo

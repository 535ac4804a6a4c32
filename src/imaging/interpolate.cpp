#include "imaging/interpolate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace octavo {
namespace {

/// The weight of a pixel `away` from the point. The cubic is Keys's, with OpenCV's -0.75.
double weight(Kernel kernel, double away) {
  constexpr double kA = -0.75;
  if (kernel == Kernel::linear) return std::max(0.0, 1 - away);
  return away <= 1 ? ((kA + 2) * away - (kA + 3)) * away * away + 1
                   : (((away - 5) * away + 8) * away - 4) * kA;
}

struct Tap {
  int at;
  float weight;
};
using Taps = std::array<Tap, 4>;

std::vector<Taps> taps_along(int from, int to, Kernel kernel) {
  std::vector<Taps> all(to);
  for (int i = 0; i < to; ++i) {
    const double point = (i + 0.5) * from / to - 0.5;
    int at = static_cast<int>(std::floor(point)) - 1;
    for (Tap& tap : all[i]) {
      tap = {std::clamp(at, 0, from - 1), static_cast<float>(weight(kernel, std::abs(at - point)))};
      ++at;
    }
  }
  return all;
}

}  // namespace

Pixmap interpolated(const Pixmap& source, Size size, Kernel kernel) {
  if (size == source.size()) return source;
  const int channels = source.channels();
  const std::vector<Taps> across = taps_along(source.width(), size.width, kernel);
  const std::vector<Taps> down = taps_along(source.height(), size.height, kernel);
  Pixmap result(size, channels);
  std::vector<float> line(static_cast<std::size_t>(source.width()) * channels);
  for (int y = 0; y < size.height; ++y) {
    std::ranges::fill(line, 0.0F);
    for (const auto [at, share] : down[y]) {
      if (share == 0) continue;
      const std::uint8_t* row = source.row(at);
      for (std::size_t i = 0; i < line.size(); ++i) line[i] += share * static_cast<float>(row[i]);
    }
    std::uint8_t* out = result.row(y);
    for (const Taps& taps : across) {
      for (int c = 0; c < channels; ++c) {
        float sum = 0.5F;
        for (const auto [at, share] : taps) sum += share * line[at * channels + c];
        *out++ = static_cast<std::uint8_t>(std::clamp(sum, 0.0F, 255.0F));
      }
    }
  }
  return result;
}

}  // namespace octavo

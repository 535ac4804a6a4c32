#include "imaging/warp.hpp"

#include <cstdint>
#include <vector>

#include "base/fail.hpp"
#include "imaging/limits.hpp"

namespace octavo {
namespace {

/// Positions are fixed-point, and count from the centre of the first pixel.
using Fixed = std::int64_t;
constexpr int kFractionBits = 24;
/// Weights are 256ths, so a sample is a pixel's value in 65536ths.
constexpr int kWeightBits = 8;
constexpr unsigned kOne = 1U << kWeightBits;
constexpr int kMostSamples = 8;  // For each pixel, along each axis.
constexpr double kFurthest = 1e10;

Fixed fixed(double value) { return std::llround(std::ldexp(value, kFractionBits)); }

/// The two pixels on either side of a position, and the weight of the second.
struct Taps {
  int first;
  int second;
  unsigned weight;

  /// For a position with a pixel on either side.
  explicit Taps(Fixed position) {
    const Fixed rounded = position + (Fixed{1} << (kFractionBits - kWeightBits - 1));
    first = static_cast<int>(rounded >> kFractionBits);
    second = first + 1;
    weight = (rounded >> (kFractionBits - kWeightBits)) % kOne;
  }
  Taps(Fixed position, int size)
      : Taps(std::clamp<Fixed>(position, 0, Fixed{size - 1} << kFractionBits)) {
    second = std::min(second, size - 1);
  }
};

/// Whether `count` steps from `start` all keep clear of the ends of an axis.
bool stays_inside(Fixed start, Fixed step, int count, int size) {
  const auto [low, high] = std::minmax({start, start + (count - 1) * step});
  return low >= 0 && high <= Fixed{size - 2} * (Fixed{1} << kFractionBits);
}

template <int kChannels>
unsigned sample(const std::uint8_t* upper, const std::uint8_t* lower, Taps x, Taps y) {
  const auto along = [&](const std::uint8_t* row) {
    return row[x.first * kChannels] * (kOne - x.weight) + row[x.second * kChannels] * x.weight;
  };
  return along(upper) * (kOne - y.weight) + along(lower) * y.weight;
}

/// One bilinear sample for each pixel of `target`.
template <int kChannels>
void interpolate(const Pixmap& source, const Affine& map, Pixmap& target) {
  const Size from = source.size();
  const int width = target.width();
  const Fixed step_x = fixed(map.a);
  const Fixed step_y = fixed(map.b);
  // Without a turn, as for most lines of text, every row reads the same columns.
  std::vector<Taps> columns;
  const bool level = map.b == 0 && map.c == 0;
  for (int y = 0; y < target.height(); ++y) {
    const Point start = map(Point{0.5, y + 0.5});
    const Fixed start_x = fixed(start.x - 0.5);
    const Fixed start_y = fixed(start.y - 0.5);
    std::uint8_t* out = target.row(y);
    const auto put = [&](const std::uint8_t* upper, const std::uint8_t* lower, Taps tx, Taps ty) {
#pragma GCC unroll 3
      for (int c = 0; c < kChannels; ++c) {
        *out++ =
            (sample<kChannels>(upper + c, lower + c, tx, ty) + kOne * kOne / 2) / (kOne * kOne);
      }
    };
    if (level) {
      for (int x = 0; y == 0 && x < width; ++x)
        columns.emplace_back(start_x + x * step_x, from.width);
      const Taps ty(start_y, from.height);
      const std::uint8_t* upper = source.row(ty.first);
      const std::uint8_t* lower = source.row(ty.second);
      for (const Taps& tx : columns) put(upper, lower, tx, ty);
    } else if (stays_inside(start_x, step_x, width, from.width) &&
               stays_inside(start_y, step_y, width, from.height)) {
      const std::uint8_t* const origin = source.row(0);
      const std::size_t stride = source.stride();
      for (int x = 0; x < width; ++x) {
        const Taps ty(start_y + x * step_y);
        const std::uint8_t* upper = origin + ty.first * stride;
        put(upper, upper + stride, Taps(start_x + x * step_x), ty);
      }
    } else {
      for (int x = 0; x < width; ++x) {
        const Taps ty(start_y + x * step_y, from.height);
        put(source.row(ty.first), source.row(ty.second), Taps(start_x + x * step_x, from.width),
            ty);
      }
    }
  }
}

void interpolate(const Pixmap& source, const Affine& map, Pixmap& target) {
  (source.channels() == 1 ? interpolate<1> : interpolate<3>)(source, map, target);
}

/// Averages `samples` of them for each pixel, a row at a time.
void supersample(const Pixmap& source, const Affine& map, Size samples, Pixmap& target) {
  const int channels = source.channels();
  const int count = samples.width * samples.height;
  const Affine finer = Affine::scaling(1.0 / samples.width, 1.0 / samples.height);
  Pixmap band({target.width() * samples.width, samples.height}, channels);
  for (int y = 0; y < target.height(); ++y) {
    interpolate(source, finer.then(Affine::translation({0, 1.0 * y})).then(map), band);
    std::uint8_t* out = target.row(y);
    for (int x = 0; x < band.width(); x += samples.width) {
      for (int c = 0; c < channels; ++c) {
        int sum = count / 2;
        for (int j = 0; j < samples.height; ++j) {
          for (int i = x; i < x + samples.width; ++i) sum += band.row(j)[i * channels + c];
        }
        *out++ = sum / count;
      }
    }
  }
}

/// How many samples it takes for no source pixel to be stepped over.
int samples_for(Point step) {
  return static_cast<int>(std::clamp<double>(length(step), 1, kMostSamples));
}

}  // namespace

Size whole_size(double width, double height) {
  const auto whole = [](double side) {
    return static_cast<int>(std::lround(std::fmin(side, 2e9)));
  };
  const Size size{std::max(1, whole(width)), std::max(1, whole(height))};
  check_pixels(size.width, size.height);
  return size;
}

Pixmap warp(const Pixmap& source, const Affine& to_source, Size size) {
  if (source.empty()) fail("An empty image cannot be cropped.");
  Pixmap target(size, source.channels());
  if (target.empty()) return target;
  for (const Point& corner :
       to_source(Bounds{0, 0, 1.0 * size.width, 1.0 * size.height}.corners())) {
    if (!(length(corner) < kFurthest)) fail("A region to crop lies impossibly far from the image.");
  }
  const Size samples{samples_for({to_source.a, to_source.b}),
                     samples_for({to_source.c, to_source.d})};
  if (samples == Size{1, 1}) {
    interpolate(source, to_source, target);
  } else {
    supersample(source, to_source, samples, target);
  }
  return target;
}

Crop straighten(const Pixmap& source, const Quad& quad, Size size) {
  const Affine to_source = Affine::onto(size.width, size.height, quad);
  return {warp(source, to_source, size), to_source};
}

}  // namespace octavo

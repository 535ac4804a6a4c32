#include "imaging/resize.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "base/fail.hpp"

namespace octavo {
namespace {

constexpr int kLanes = 8;
/// Each tap rounds down by up to 1/256 of a level, so a greater reduction takes several steps.
constexpr int kMaxReduction = 32;

/// Eight samples in 8.8 fixed point.
using Lanes = std::uint16_t __attribute__((vector_size(2 * kLanes)));
using LaneBytes = std::uint8_t __attribute__((vector_size(kLanes)));
using Block = std::array<Lanes, kLanes>;

/// For each position along one axis, the `taps` source positions from `first` and their weights,
/// which add up to 65535.
struct Filter {
  int taps = 1;
  std::vector<int> first;
  std::vector<std::uint16_t> weights;

  Filter(int from, int to) : first(to) {
    // Bilinear interpolation is the average over a window one source pixel wide.
    const double step = static_cast<double>(from) / to;
    const double window = std::max(step, 1.0);
    taps = from % to == 0 ? from / to : std::min(from, static_cast<int>(std::ceil(window)) + 1);
    weights.reserve(static_cast<std::size_t>(to) * taps);
    for (int i = 0; i < to; ++i) {
      const double start = std::clamp((i + 0.5) * step - window / 2, 0.0, from - window);
      first[i] = std::min(static_cast<int>(start), from - taps);
      int given = 0;
      for (int tap = 1; tap <= taps; ++tap) {
        const double share = std::clamp((first[i] + tap - start) / window, 0.0, 1.0);
        const auto total = static_cast<int>(std::lround(share * 65535));
        weights.push_back(total - std::exchange(given, total));
      }
    }
  }

  const std::uint16_t* weights_of(int i) const {
    return &weights[static_cast<std::size_t>(i) * taps];
  }
};

/// `samples * weight / 65536`, written so that compilers use one instruction.
inline Lanes weigh(Lanes samples, std::uint16_t weight) {
  std::array<std::uint16_t, kLanes> lanes{};
  std::memcpy(lanes.data(), &samples, sizeof samples);
  for (std::uint16_t& lane : lanes) lane = (std::uint32_t{lane} * weight) >> 16;
  std::memcpy(&samples, lanes.data(), sizeof samples);
  return samples;
}

inline Lanes load(const std::uint8_t* bytes, std::size_t count) {
  LaneBytes narrow{};
  std::memcpy(&narrow, bytes, count);
  const LaneBytes zero{};
  return reinterpret_cast<Lanes>(
      __builtin_shufflevector(zero, narrow, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
}

inline void store(Lanes samples, std::uint8_t* bytes, std::size_t count) {
  const auto narrow = __builtin_convertvector((samples + 128) >> 8, LaneBytes);
  std::memcpy(bytes, &narrow, count);
}

inline Block transposed(Block block) {
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    const Block in = block;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      block[2 * i] = __builtin_shufflevector(in[i], in[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      block[2 * i + 1] = __builtin_shufflevector(in[i], in[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  return block;
}

/// Calls `f(at, count)` on each run of up to eight of `length` samples.
inline void for_each_run(std::size_t length, auto&& f) {
  std::size_t at = 0;
  for (; at + kLanes <= length; at += kLanes) f(at, std::integral_constant<std::size_t, kLanes>{});
  if (at < length) f(at, length - at);
}

/// Makes eight rows at a time. They are filtered down the page, then transposed, so that filtering
/// across the page works on whole vectors too.
Pixmap filtered(const Pixmap& source, Size size) {
  const int channels = source.channels();
  const Filter across(source.width(), size.width);
  const Filter down(source.height(), size.height);
  const auto in_length = static_cast<std::size_t>(source.width()) * channels;
  const auto out_length = static_cast<std::size_t>(size.width) * channels;
  std::vector<Lanes> in(in_length + kLanes);
  std::vector<Lanes> out(out_length + kLanes);
  Pixmap result(size, channels);

  for (int top = 0; top < size.height; top += kLanes) {
    const int rows = std::min(kLanes, size.height - top);
    std::ranges::fill(in, Lanes{});
    for (int row = 0; row < rows; ++row) {
      for (int tap = 0; tap < down.taps; ++tap) {
        const std::uint16_t weight = down.weights_of(top + row)[tap];
        if (weight == 0) continue;
        const std::uint8_t* bytes = source.row(down.first[top + row] + tap);
        Lanes* sums = &in[row];
        for_each_run(in_length, [=](std::size_t at, auto count) {
          sums[at] += weigh(load(bytes + at, count), weight);
        });
      }
    }
    for (std::size_t at = 0; at < in_length; at += kLanes) {
      Block block;
      std::memcpy(block.data(), &in[at], sizeof block);
      std::memcpy(&in[at], transposed(block).data(), sizeof block);
    }

    Lanes* next = out.data();
    for (int x = 0; x < size.width; ++x) {
      const std::uint16_t* weights = across.weights_of(x);
      for (int channel = 0; channel < channels; ++channel) {
        const Lanes* column = &in[across.first[x] * channels + channel];
        Lanes sum{};
        for (int tap = 0; tap < across.taps; ++tap, column += channels) {
          sum += weigh(*column, weights[tap]);
        }
        *next++ = sum;
      }
    }
    for_each_run(out_length, [&](std::size_t at, auto count) {
      Block block;
      std::memcpy(block.data(), &out[at], sizeof block);
      block = transposed(block);
      for (int row = 0; row < rows; ++row) store(block[row], result.row(top + row) + at, count);
    });
  }
  return result;
}

template <int kChannels>
Pixmap reordered(const Pixmap& source, Orientation orientation) {
  Pixmap result(orientation.of(source.size()), kChannels);
  std::ptrdiff_t step_x = kChannels;
  auto step_y = static_cast<std::ptrdiff_t>(source.stride());
  if (orientation.transpose) std::swap(step_x, step_y);
  const std::uint8_t* origin = source.row(0);
  if (orientation.flip_x) origin += (result.width() - 1) * std::exchange(step_x, -step_x);
  if (orientation.flip_y) origin += (result.height() - 1) * std::exchange(step_y, -step_y);

  // A transposition goes in strips, whose source rows stay in the cache.
  const int strip = orientation.transpose ? 64 : result.width();
  for (int left = 0; left < result.width(); left += strip) {
    const std::ptrdiff_t right = std::min(left + strip, result.width());
    for (int y = 0; y < result.height(); ++y) {
      std::uint8_t* out = result.row(y);
      for (std::ptrdiff_t x = left; x < right; ++x) {
        std::memcpy(out + x * kChannels, origin + y * step_y + x * step_x, kChannels);
      }
    }
  }
  return result;
}

}  // namespace

Pixmap resize(const Pixmap& source, Size size) {
  if (size == source.size()) return source;
  if (source.empty() || size.width <= 0 || size.height <= 0) {
    fail("Cannot resize {} by {} pixels to {} by {}.", source.width(), source.height(), size.width,
         size.height);
  }
  const auto within_reach = [](int from, int to) {
    return std::max(to, (from + kMaxReduction - 1) / kMaxReduction);
  };
  const Size next{within_reach(source.width(), size.width),
                  within_reach(source.height(), size.height)};
  return resize(filtered(source, next), size);
}

Pixmap with_channels(const Pixmap& source, Channels channels) {
  const int wanted = channels == Channels::grey ? 1 : 3;
  if (channels == Channels::native || wanted == source.channels()) return source;
  Pixmap result(source.size(), wanted);
  const int width = source.width();
  for (int y = 0; y < source.height(); ++y) {
    const std::uint8_t* in = source.row(y);
    std::uint8_t* out = result.row(y);
    if (wanted == 1) {
      for (int x = 0; x < width; ++x, in += 3) {
        out[x] = (in[0] * 19595 + in[1] * 38470 + in[2] * 7471 + 32768) >> 16;
      }
    } else {
      for (int x = 0; x < width; ++x, out += 3) out[0] = out[1] = out[2] = in[x];
    }
  }
  return result;
}

Pixmap resize(const Pixmap& source, Size size, Channels channels) {
  const bool grey_first = channels == Channels::grey && size.width >= source.width();
  return with_channels(resize(grey_first ? with_channels(source, channels) : source, size),
                       channels);
}

Pixmap turned(const Pixmap& source, int quarter_turns) {
  constexpr std::array kTags{1, 6, 3, 8};
  return oriented(source, Orientation::from_exif(kTags.at(quarter_turns & 3)));
}

Pixmap mirrored(const Pixmap& source) { return oriented(source, {.flip_x = true}); }

Orientation Orientation::from_exif(int tag) {
  if (tag < 1 || tag > 8) return {};
  const int corner = (tag - 1) % 4;
  return {.transpose = tag > 4, .flip_x = corner == 1 || corner == 2, .flip_y = corner >= 2};
}

Orientation Orientation::nearest(const Affine& map) {
  if (std::abs(map.b) > std::abs(map.a)) return {true, map.c < 0, map.b < 0};
  return {false, map.a < 0, map.d < 0};
}

Pixmap oriented(const Pixmap& source, Orientation orientation) {
  if (orientation == Orientation{} || source.empty()) return source;
  return source.channels() == 1 ? reordered<1>(source, orientation)
                                : reordered<3>(source, orientation);
}

}  // namespace octavo

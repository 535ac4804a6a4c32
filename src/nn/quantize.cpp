#include "nn/quantize.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace octavo {
namespace {

/// Loops of a fixed length over local arrays become vector code at -O2.
constexpr std::size_t kLanes = 16;
using Block = std::array<float, kLanes>;

/// Calls `body(block, at, count)` for each stretch of `values`, the last one padded with zeros.
void for_blocks(std::span<const float> values, auto&& body) {
  std::size_t at = 0;
  for (Block block; at + kLanes <= values.size(); at += kLanes) {
    std::memcpy(block.data(), &values[at], sizeof block);
    body(block, at, kLanes);
  }
  Block last{};
  std::ranges::copy(values.subspan(at), last.begin());
  body(last, at, values.size() - at);
}

}  // namespace

float quantize(std::span<const float> values, std::span<std::int8_t> quantized) {
  std::array<float, kLanes / 2> peaks{};
  for_blocks(values, [&](const Block& block, std::size_t /*at*/, std::size_t /*count*/) {
    for (std::size_t i = 0; i < peaks.size(); ++i) {
      // The most that either value or their sum reaches.
      const float a = block[2 * i];
      const float b = block[2 * i + 1];
      const float peak = (std::abs(a) + std::abs(b) + std::abs(a + b)) / 2;
      peaks[i] = peak > peaks[i] ? peak : peaks[i];
    }
  });
  // Rounding may add one to a pair.
  const float step = std::max(std::ranges::max(peaks) / 127, std::numeric_limits<float>::min());
  const float inverse = 1 / step;
  for_blocks(values, [&](const Block& block, std::size_t at, std::size_t count) {
    // Adding this leaves the nearest integer in a float's low bits.
    constexpr float kRounder = 0x1.8p23F;
    std::array<std::int8_t, kLanes> bytes;
    for (std::size_t i = 0; i < kLanes; ++i) {
      bytes[i] =
          static_cast<std::int8_t>(std::bit_cast<std::int32_t>(block[i] * inverse + kRounder));
    }
    std::copy_n(bytes.begin(), count, quantized.data() + at);
  });
  return step;
}

void raise_peaks(std::span<const float> values, std::span<float> peaks) {
  for_blocks(values, [&](const Block& block, std::size_t at, std::size_t count) {
    Block raised{};
    std::copy_n(peaks.data() + at, count, raised.begin());
    for (std::size_t i = 0; i < kLanes; ++i) {
      raised[i] = std::abs(block[i]) > raised[i] ? std::abs(block[i]) : raised[i];
    }
    std::copy_n(raised.begin(), count, peaks.data() + at);
  });
}

}  // namespace octavo

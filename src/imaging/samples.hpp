/// Turns the rows that decoders give into opaque 8-bit grey or RGB.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "octavo/pixmap.hpp"

namespace octavo {

struct SampleLayout {
  enum class Colour : std::uint8_t { grey, rgb, bgr, cmyk };
  enum class Alpha : std::uint8_t { none, straight, premultiplied };

  Colour colour = Colour::grey;
  int samples = 1;            ///< In a pixel: the colours, then alpha, then any others.
  int bits = 8;               ///< 8, or 16 in this machine's byte order; for one sample, 1, 2 or 4.
  Alpha alpha = Alpha::none;  ///< Laid on white.
  bool inverted = false;      ///< Of the colours, 0 means what the largest value otherwise would.
  /// If there is one, the first sample is an index into these R, G, B, A.
  std::vector<std::array<std::uint8_t, 4>> palette;
};

class RowConverter {
 public:
  explicit RowConverter(SampleLayout layout);

  /// 1 if every pixel will be grey, and otherwise 3.
  int channels() const { return channels_; }
  void operator()(const std::uint8_t* in, std::uint8_t* out, int width) const;
  /// Converts rows that lie `stride` bytes apart.
  Pixmap operator()(const std::uint8_t* in, Size size, std::size_t stride) const;

 private:
  void tabulate();
  void blend(const std::uint8_t* in, std::uint8_t* out, int width) const;

  SampleLayout layout_;
  int channels_;
  std::vector<std::uint8_t> table_;  ///< The pixels that each value of an input byte stands for.
};

}  // namespace octavo

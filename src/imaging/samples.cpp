#include "imaging/samples.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace octavo {
namespace {

using Colour = SampleLayout::Colour;
using Alpha = SampleLayout::Alpha;

int multiply(int a, int b) { return (a * b + 127) / 255; }
int on_white(int value, int alpha) { return 255 - multiply(255 - value, alpha); }

/// Copies `length` bytes, `kRun` for each input byte.
template <std::size_t kRun>
void look_up(const std::uint8_t* table, const std::uint8_t* in, std::uint8_t* out,
             std::size_t length) {
  for (; length >= kRun; length -= kRun, out += kRun) std::memcpy(out, table + *in++ * kRun, kRun);
  if (length > 0) std::memcpy(out, table + *in * kRun, length);
}

}  // namespace

RowConverter::RowConverter(SampleLayout layout) : layout_(std::move(layout)) {
  const auto is_grey = [](const auto& c) { return c[0] == c[1] && c[1] == c[2]; };
  channels_ =
      layout_.colour == Colour::grey && std::ranges::all_of(layout_.palette, is_grey) ? 1 : 3;
  if (layout_.bits < 8 || !layout_.palette.empty()) tabulate();
}

void RowConverter::tabulate() {
  const int top = (1 << layout_.bits) - 1;
  for (int byte = 0; byte < 256; ++byte) {
    for (int shift = 8 - layout_.bits; shift >= 0; shift -= layout_.bits) {
      const int index = (byte >> shift) & top;
      const auto level =
          static_cast<std::uint8_t>((layout_.inverted ? top - index : index) * 255 / top);
      std::array<std::uint8_t, 4> colour{level, level, level, 255};
      if (std::cmp_less(index, layout_.palette.size())) colour = layout_.palette[index];
      for (int c = 0; c < channels_; ++c) table_.push_back(on_white(colour[c], colour[3]));
    }
  }
}

void RowConverter::operator()(const std::uint8_t* in, std::uint8_t* out, int width) const {
  const auto length = static_cast<std::size_t>(width) * channels_;
  // clang-format off
  switch (table_.size() / 256) {
    case 1: return look_up<1>(table_.data(), in, out, length);
    case 2: return look_up<2>(table_.data(), in, out, length);
    case 3: return look_up<3>(table_.data(), in, out, length);
    case 4: return look_up<4>(table_.data(), in, out, length);
    case 6: return look_up<6>(table_.data(), in, out, length);
    case 8: return look_up<8>(table_.data(), in, out, length);
    case 12: return look_up<12>(table_.data(), in, out, length);
    case 24: return look_up<24>(table_.data(), in, out, length);
    default: break;
  }
  // clang-format on
  if (layout_.bits != 8 || layout_.inverted || layout_.alpha != Alpha::none ||
      layout_.colour == Colour::cmyk) {
    blend(in, out, width);
  } else if (layout_.colour != Colour::bgr && layout_.samples == channels_) {
    std::memcpy(out, in, length);
  } else {
    const int step = layout_.samples;
    const int red = layout_.colour == Colour::bgr ? 2 : 0;
    if (channels_ == 1) {
      for (int x = 0; x < width; ++x, in += step) out[x] = *in;
      return;
    }
    for (int x = 0; x < width; ++x, in += step, out += 3) {
      out[0] = in[red];
      out[1] = in[1];
      out[2] = in[2 - red];
    }
  }
}

void RowConverter::blend(const std::uint8_t* in, std::uint8_t* out, int width) const {
  const std::ptrdiff_t bytes = layout_.bits / 8;
  static_assert(std::endian::native == std::endian::little);
  in += bytes - 1;  // The high byte is all that is kept.
  const int flip = layout_.inverted ? 255 : 0;
  const bool cmyk = layout_.colour == Colour::cmyk;
  const bool bgr = layout_.colour == Colour::bgr;
  const int channels = channels_;
  const Alpha mode = layout_.alpha;
  const std::ptrdiff_t alpha_at = (cmyk ? 4 : channels) * bytes;
  const std::ptrdiff_t step = layout_.samples * bytes;
  for (int x = 0; x < width; ++x, in += step) {
    const int alpha = mode == Alpha::none ? 255 : in[alpha_at];
    for (int c = 0; c < channels; ++c) {
      int value = in[(bgr ? 2 - c : c) * bytes] ^ flip;
      if (cmyk) value = multiply(255 - value, 255 - (in[3 * bytes] ^ flip));
      if (alpha != 255) {
        // Premultiplied ink is already on white.
        const int whitened = cmyk || flip != 0 ? value : std::min(255, value + 255 - alpha);
        value = mode == Alpha::straight ? on_white(value, alpha) : whitened;
      }
      *out++ = value;
    }
  }
}

Pixmap RowConverter::operator()(const std::uint8_t* in, Size size, std::size_t stride) const {
  Pixmap result(size, channels_);
  for (int y = 0; y < size.height; ++y) (*this)(in + y * stride, result.row(y), size.width);
  return result;
}

}  // namespace octavo

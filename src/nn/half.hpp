/// IEEE 754's 16-bit numbers, by their bits. A half's fields, put in a float's places, differ only
/// in the bias of the exponent. Both functions are for finite values that a half can hold.
#pragma once

#include <bit>
#include <cstdint>

namespace octavo {

inline float float_of_half(std::uint32_t half) {
  return std::bit_cast<float>((half & 0x8000) << 16 | (half & 0x7FFF) << 13) * 0x1p112F;
}

inline std::uint16_t half_of_float(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value * 0x1p-112F);
  return (bits >> 16 & 0x8000) | ((bits + 0x1000) >> 13 & 0x7FFF);
}

}  // namespace octavo

#pragma once

#include <cstdint>
#include <span>

namespace octavo {

/// Rounds `values` to 8 bits, and returns the step: each is about `step * quantized[i]`.
///
/// Without VNNI, x86 multiplies bytes in pairs and clips their sum to 16 bits. So the step is wide
/// enough that no pair, 2i and 2i + 1, adds up to more than 128 either way: products with unsigned
/// bytes are then exact on every machine. That is finer than 7-bit weights.
float quantize(std::span<const float> values, std::span<std::int8_t> quantized);

/// Raises each of `peaks` to the size of the value in its place.
void raise_peaks(std::span<const float> values, std::span<float> peaks);

}  // namespace octavo

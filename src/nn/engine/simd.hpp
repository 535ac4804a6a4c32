/// The kernels, written once on the compiler's vector types.
///
/// Include it after every other header and after choosing the target, so that nothing but these
/// templates is compiled for an instruction set that the processor may lack. An `Isa` supplies:
///
///     Floats, Ints      vectors of 32-bit lanes
///     kRows, kVectors   the pixels and the vectors of outputs whose sums fit in its registers
///     min, max
///     dot<kBytes>       sum + the products of the numbers in each lane
///     narrow<kBytes>    stores each lane as an integer of that size
///     store_first       optional: stores the first lanes only
#pragma once

#include <cstring>
#include <numbers>
#include <utility>

#include "nn/engine/kernels.hpp"

#define OCTAVO_UNROLL _Pragma("GCC unroll 16")

namespace octavo::engine {

template <class Isa>
class Simd {
 public:
  template <int kExactBytes, int kQuickBytes = kExactBytes>
  static constexpr Kernels kernels(std::string_view name) {
    return {name,
            kLanes,
            multiplier<kExactBytes>(),
            multiplier<kQuickBytes>(),
            widen,
            activate,
            window,
            blend,
            combine,
            softmax};
  }

 protected:
  using Floats = Isa::Floats;
  using Ints = Isa::Ints;
  static constexpr int kLanes = sizeof(Floats) / sizeof(float);
  static constexpr int kRows = Isa::kRows;
  static constexpr float kLowest = std::numeric_limits<float>::lowest();
  static constexpr auto kEachLane = std::make_integer_sequence<int, kLanes>();
  static_assert(kRows <= kMostRows && sizeof(Floats) <= kSlack);

  template <int kBytes>
  static constexpr Multiplier multiplier() {
    return {kBytes, quantize<kBytes>, quantize_gelu<kBytes>, multiply<kBytes>};
  }

  /// Rounded twice, as WebAssembly must. Fused, it would now and then move an edge of a line, and
  /// boxes would depend on the processor.
  static Floats multiply_add(Floats a, Floats b, Floats c) { return a * b + c; }
  static Floats all(float value) { return value - Floats{}; }

  template <class T = Floats>
  static T load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof(value));
    return value;
  }

  /// Stores the first `count` lanes, or all if there are fewer.
  [[gnu::always_inline]] static void store(float* to, Floats value, std::ptrdiff_t count) {
    if (count >= kLanes) [[likely]] {
      std::memcpy(to, &value, sizeof(value));
    } else if constexpr (requires { &Isa::store_first; }) {
      Isa::store_first(to, value, count);
    } else {
      const Floats copy = value;
      std::memcpy(to, &copy, count * sizeof(float));
    }
  }

  /// Joins all the lanes, in pairs.
  template <auto kJoin, int kApart = kLanes / 2>
  static float fold(Floats x) {
    if constexpr (kApart == 0) {
      return x[0];
    } else {
      return fold<kJoin, kApart / 2>(kJoin(x, swapped<kApart>(x, kEachLane)));
    }
  }
  template <int kApart, int... kLane>
  static Floats swapped(Floats x, std::integer_sequence<int, kLane...> /*lanes*/) {
    return __builtin_shufflevector(x, x, (kLane ^ kApart)...);
  }

  static Floats clamp(Floats x, float low, float high) {
    return Isa::min(Isa::max(x, all(low)), all(high));
  }

  /// The coefficients run from the highest power down.
  static Floats polynomial(Floats x, float first, auto... rest) {
    Floats sum = all(first);
    ((sum = multiply_add(sum, x, all(rest))), ...);
    return sum;
  }

  /// To a relative error of 4e-6.
  static Floats exp(Floats x) {
    constexpr float kRounder = 12582912;  // Adding it leaves an integer in the low bits.
    const Floats power = clamp(x, -80, 80) * std::numbers::log2e_v<float>;
    const Floats rounded = power + kRounder;
    const Floats fraction =
        polynomial(power - (rounded - kRounder), 1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F,
                   0.24022651F, std::numbers::ln2_v<float>, 1.0F);
    return Floats(Ints(fraction) + ((Ints(rounded) - Ints(all(kRounder))) * (1 << 23)));
  }

  template <Activation kKind>
  static Floats activated(Floats x) {
    using enum Activation;
    if constexpr (kKind == relu) return Isa::max(x, Floats{});
    if constexpr (kKind == Activation::clamp) return Simd::clamp(x, 0, 1);
    if constexpr (kKind == sigmoid) return 1 / (1 + exp(-x));
    if constexpr (kKind == swish) return x / (1 + exp(-x));
    if constexpr (kKind == hard_swish)
      return x * Simd::clamp(multiply_add(x, all(1.0F / 6), all(0.5F)), 0, 1);
    if constexpr (kKind == gelu) {
      // A minimax fit to the normal distribution, which leaves GELU within 6e-4.
      const Floats near = Simd::clamp(x, -3.6F, 3.6F);
      const Floats slope =
          polynomial(near * near, -4.82752107e-07F, 2.67003731e-05F, -0.000616266525F,
                     0.00785212547F, -0.062640278F, 0.396584369F);
      return x * multiply_add(near, slope, all(0.5F));
    }
  }

  template <Activation kKind>
  static void activate_all(float* values, std::ptrdiff_t count) {
    std::ptrdiff_t i = 0;
    // Several at once, since each is a long chain of dependent steps.
    for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
      Floats results[4];
      OCTAVO_UNROLL for (int j = 0; j < 4; ++j) {
        results[j] = activated<kKind>(load(values + i + j * kLanes));
      }
      OCTAVO_UNROLL for (int j = 0; j < 4; ++j) store(values + i + j * kLanes, results[j], kLanes);
    }
    for (; i < count; i += kLanes) store(values + i, activated<kKind>(load(values + i)), count - i);
  }

  static void activate(Activation activation, float* values, std::size_t count) {
    switch (activation) {
      case Activation::none:
        return;
      case Activation::relu:
        return activate_all<Activation::relu>(values, count);
      case Activation::gelu:
        return activate_all<Activation::gelu>(values, count);
      case Activation::swish:
        return activate_all<Activation::swish>(values, count);
      case Activation::hard_swish:
        return activate_all<Activation::hard_swish>(values, count);
      case Activation::sigmoid:
        return activate_all<Activation::sigmoid>(values, count);
      case Activation::clamp:
        return activate_all<Activation::clamp>(values, count);
    }
  }

  static Range widen(Range range, const float* values, std::size_t count) {
    Floats low[2] = {all(range.low), all(range.low)};
    Floats high[2] = {all(range.high), all(range.high)};
    std::size_t i = 0;
    for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
      OCTAVO_UNROLL for (int j = 0; j < 2; ++j) {
        const Floats x = load(values + i + j * kLanes);
        low[j] = Isa::min(low[j], x);
        high[j] = Isa::max(high[j], x);
      }
    }
    for (; i < count; ++i) {
      low[0] = Isa::min(low[0], all(values[i]));
      high[0] = Isa::max(high[0], all(values[i]));
    }
    return {fold<Isa::min>(Isa::min(low[0], low[1])), fold<Isa::max>(Isa::max(high[0], high[1]))};
  }

  template <int kBytes>
  [[gnu::always_inline]] static void convert(Floats x, Floats factor, Floats offset,
                                             std::byte* output) {
    if constexpr (kBytes == sizeof(float)) {
      std::memcpy(output, &x, sizeof(x));
    } else {
      const Floats scaled = multiply_add(x, factor, offset);
      Isa::template narrow<kBytes>(__builtin_convertvector(scaled, Ints), output);
    }
  }

  template <int kBytes>
  static void quantize(const float* input, std::size_t count, int pixels, int zoom, Scale scale,
                       std::byte* output, std::size_t stride) {
    const Floats factor = all(1 / scale.step);
    const Floats offset = all(scale.zero + 0.5F);
    for (int pixel = 0; pixel < pixels; ++pixel, input += count) {
      for (int copy = 0; copy < zoom; ++copy, output += stride) {
        if (count * sizeof(float) < sizeof(Floats)) {
          std::byte whole[kLanes * kBytes];
          convert<kBytes>(load(input), factor, offset, whole);
          std::memcpy(output, whole, count * kBytes);
          continue;
        }
        // The last vector overlaps the one before it, so that nothing is written past the run.
        const std::size_t last = count - kLanes;
        for (std::size_t i = 0; i < last; i += kLanes) {
          convert<kBytes>(load(input + i), factor, offset, output + i * kBytes);
        }
        convert<kBytes>(load(input + last), factor, offset, output + last * kBytes);
      }
    }
  }

  template <int kBytes>
  static void quantize_gelu(const float* input, std::size_t count, Scale scale, std::byte* output) {
    const Floats factor = all(1 / scale.step);
    const Floats offset = all(scale.zero + 0.5F);
    // Several at once, as in `activate_all`.
    for (std::size_t i = 0; i < count; i += 4 * kLanes) {
      Floats results[4];
      OCTAVO_UNROLL for (int j = 0; j < 4; ++j) {
        results[j] = activated<Activation::gelu>(load(input + i + j * kLanes));
      }
      OCTAVO_UNROLL for (int j = 0; j < 4; ++j) {
        convert<kBytes>(results[j], factor, offset, output + (i + j * kLanes) * kBytes);
      }
    }
  }

  /// The outputs from `first` on, `kVectors` vectors of them, for all of a product's pixels.
  /// Returns `highest`, raised as `Multiplier::multiply` says.
  template <int kBytes, int kVectors>
  static Floats multiply_panel(const PackedFilter& filter, const Product& product, int first,
                               Floats highest) {
    const std::size_t vector_words = static_cast<std::size_t>(filter.rows) * filter.words * kLanes;
    const std::size_t step = product.pixel_bytes;
    const std::ptrdiff_t outputs = filter.outputs;
    for (int pixel = 0; pixel < product.pixels; pixel += kRows) {
      Ints sums[kRows][kVectors];
      OCTAVO_UNROLL for (int r = 0; r < kRows; ++r) {
        OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) sums[r][v] = Ints{};
      }
      const std::int32_t* weights = filter.weights + first / kLanes * vector_words;
      for (int row = 0; row < filter.rows; ++row) {
        const std::byte* input = product.input + pixel * step + row * product.row_bytes;
        for (int word = filter.words; word > 0; --word, input += 4, weights += kLanes) {
          Ints w[kVectors];
          OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) {
            w[v] = load<Ints>(weights + v * vector_words);
          }
          OCTAVO_UNROLL for (int r = 0; r < kRows; ++r) {
            const Ints x = load<std::int32_t>(input + r * step) + Ints{};
            OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) {
              sums[r][v] = Isa::template dot<kBytes>(sums[r][v], x, w[v]);
            }
          }
        }
      }
      const int rows = product.pixels - pixel;
      const bool relu = product.relu;
      const float* const residual = product.residual;
      float* const output = product.output;
      OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) {
        const int channel = first + v * kLanes;
        const Floats factor = load(filter.steps + channel) * product.scale.step;
        const Floats offset =
            load(filter.bias + channel) - load(filter.sums + channel) * product.scale.zero * factor;
        std::ptrdiff_t at = pixel * outputs + channel;
        OCTAVO_UNROLL for (int r = 0; r < kRows; ++r, at += outputs) {
          if (r >= rows) break;
          const Floats sum =
              kBytes == 4 ? Floats(sums[r][v]) : __builtin_convertvector(sums[r][v], Floats);
          Floats y = multiply_add(sum, factor, offset);
          if (residual) {
            y += load(residual + at);
          } else if (relu) {
            y = Isa::max(y, Floats{});
          } else {
            highest = Isa::max(highest, y);
          }
          store(output + at, y, outputs - channel);
        }
      }
    }
    return highest;
  }

  template <int kBytes>
  static float multiply(const PackedFilter& filter, const Product& product) {
    Floats highest{};
    int first = 0;
    for (int left = (filter.outputs + kLanes - 1) / kLanes; left > 0;) {
      // Two and two keep the registers fuller than three and one.
      const int vectors = left == 1 ? 1 : left == 2 || left == 4 ? 2 : Isa::kVectors;
      if (vectors == 1) {
        highest = multiply_panel<kBytes, 1>(filter, product, first, highest);
      } else if (vectors == 2) {
        highest = multiply_panel<kBytes, 2>(filter, product, first, highest);
      } else {
        highest = multiply_panel<kBytes, Isa::kVectors>(filter, product, first, highest);
      }
      first += vectors * kLanes;
      left -= vectors;
    }
    return fold<Isa::max>(highest);
  }

  /// `kCount` places from `place` on. If there are several, their windows lie inside the row.
  /// `kSize` is 0, or else the width of a window whose stride is 1: each input is then loaded once.
  template <bool kMaximum, int kCount, int kSize = 0>
  static void window_places(const WindowRow row, int place) {
    const std::ptrdiff_t channels = row.channels;
    const std::ptrdiff_t step = channels * row.x.stride;
    const int left = place * row.x.stride - row.x.before;
    const int begin = left < 0 ? -left : 0;
    const int end = left + row.x.size > row.width ? row.width - left : row.x.size;
    for (std::ptrdiff_t c = 0; c < channels; c += kLanes) {
      Floats sums[kCount];
      OCTAVO_UNROLL for (int i = 0; i < kCount; ++i) {
        sums[i] = kMaximum ? all(kLowest) : load(row.bias + c);
      }
      for (std::ptrdiff_t y = 0; y < row.rows; ++y) {
        const float* input = row.input + (y * row.width + left + begin) * channels + c;
        const std::ptrdiff_t taps = y * row.x.size * channels + c;
        if constexpr (kSize > 0) {
          Floats weights[kSize];
          OCTAVO_UNROLL for (int x = 0; x < kSize; ++x) weights[x] =
              load(row.weights + taps + x * channels);
          OCTAVO_UNROLL for (int at = 0; at < kCount + kSize - 1; ++at, input += channels) {
            const Floats value = load(input);
            OCTAVO_UNROLL for (int x = 0; x < kSize; ++x) {
              if (at < x || at - x >= kCount) continue;
              sums[at - x] = multiply_add(value, weights[x], sums[at - x]);
            }
          }
          continue;
        }
        for (int x = begin; x < end; ++x, input += channels) {
          const Floats weight = kMaximum ? Floats{} : load(row.weights + taps + x * channels);
          OCTAVO_UNROLL for (int i = 0; i < kCount; ++i) {
            const Floats value = load(input + i * step);
            sums[i] = kMaximum ? Isa::max(sums[i], value) : multiply_add(value, weight, sums[i]);
          }
        }
      }
      OCTAVO_UNROLL for (int i = 0; i < kCount; ++i) {
        store(row.output + (place + i) * channels + c, sums[i], channels - c);
      }
    }
  }

  template <bool kMaximum, int kSize = 0>
  static void window_row(const WindowRow& row) {
    constexpr int kRun = 8;
    const Axis& x = row.x;
    const int places = x.places(row.width);
    const int inside = (x.before + x.stride - 1) / x.stride;
    const int outside = (row.width + x.before - x.size + x.stride) / x.stride;
    for (int place = 0; place < places;) {
      if (place < inside || place >= outside || outside - inside < kRun) {
        window_places<kMaximum, 1>(row, place++);
      } else {
        place = place + kRun > outside ? outside - kRun : place;
        window_places<kMaximum, kRun, kSize>(row, place);
        place += kRun;
      }
    }
  }

  static void window(const WindowRow& row) {
    if (!row.weights) return window_row<true>(row);
    if (row.x.stride == 1 && row.x.size == 3) return window_row<false, 3>(row);
    if (row.x.stride == 1 && row.x.size == 5) return window_row<false, 5>(row);
    window_row<false>(row);
  }

  static void blend(const float* input, const float* gate, const float* residual, int zoom,
                    int pixels, int channels, float* output) {
    for (int pixel = 0; pixel < pixels; pixel += zoom, residual += residual ? channels : 0) {
      for (int copy = 0; copy < zoom; ++copy, input += channels, output += channels) {
        for (int c = 0; c < channels; c += kLanes) {
          const Floats added = residual ? load(residual + c) : Floats{};
          store(output + c, multiply_add(load(input + c), load(gate + c), added), channels - c);
        }
      }
    }
  }

  static void combine(const float* factors, int factor_stride, const float* rows,
                      std::size_t stride, int count, int width, float* output) {
    for (int j = 0; j < width; j += kLanes) {
      Floats sums[4] = {};
      std::ptrdiff_t i = 0;
      for (; i + 4 <= count; i += 4) {
        OCTAVO_UNROLL for (int k = 0; k < 4; ++k) {
          sums[k] = multiply_add(all(factors[(i + k) * factor_stride]),
                                 load(rows + (i + k) * stride + j), sums[k]);
        }
      }
      for (; i < count; ++i) {
        sums[0] =
            multiply_add(all(factors[i * factor_stride]), load(rows + i * stride + j), sums[0]);
      }
      store(output + j, (sums[0] + sums[1]) + (sums[2] + sums[3]), width - j);
    }
  }

  static void softmax(const float* input, int count, float* output) {
    const float highest = widen({input[0], input[0]}, input, count).high;
    Floats sums{};
    float total = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Floats power = exp(load(input + i) - highest);
      store(output + i, power, count - i);
      if (i + kLanes <= count) {
        sums += power;
      } else {
        for (int k = i; k < count; ++k) total += output[k];
      }
    }
    for (int lane = 0; lane < kLanes; ++lane) total += sums[lane];
    const float factor = 1 / total;
    for (int i = 0; i < count; i += kLanes) store(output + i, load(output + i) * factor, count - i);
  }
};

}  // namespace octavo::engine

/// A transformer's kernels, on the same `Isa` as simd.hpp's and to be included as that is.
/// It may also supply:
///
///     load_first     loads the first lanes only
///     kSignedBytes   says that `dot<1>` takes signed bytes on both sides
#pragma once

#include "nn/engine/simd.hpp"

namespace octavo::engine {

template <class Isa>
class TokenSimd : Simd<Isa> {
  using Base = Simd<Isa>;

 public:
  /// Those of simd.hpp, and these.
  template <int kExactBytes, int kQuickBytes = kExactBytes>
  static constexpr Kernels kernels(std::string_view name) {
    Kernels all = Base::template kernels<kExactBytes, kQuickBytes>(name);
    all.tokens = {multiplier<kExactBytes>(),
                  multiplier<kQuickBytes>(),
                  round<2>,
                  spread,
                  normalize,
                  exponentiate,
                  gelu,
                  add_and_rectify,
                  add_squares};
    return all;
  }

  template <int kBytes>
  static constexpr RowMultiplier multiplier() {
    return {kBytes, round<kBytes>, pack<kBytes>, multiply<kBytes>};
  }

 private:
  using Floats = Isa::Floats;
  using Ints = Isa::Ints;
  using Base::all, Base::store, Base::kLanes, Base::kRows, Base::kLowest;
  /// What is added to each byte on the left of a product.
  static constexpr int kOffset = requires { Isa::kSignedBytes; } ? 0 : 128;

  static Floats plus(Floats a, Floats b) { return a + b; }
  static float sum(Floats x) { return Base::template fold<plus>(x); }
  static float highest(Floats x) { return Base::template fold<Isa::max>(x); }
  static Ints load_ints(const void* from) { return Base::template load<Ints>(from); }
  static std::int32_t load_word(const void* from) {
    return Base::template load<std::int32_t>(from);
  }

  /// Lanes from `count` on get `rest`.
  [[gnu::always_inline]] static Floats load(const float* from, int count, float rest = 0) {
    if (count >= kLanes) [[likely]] {
      return Base::load(from);
    }
    Floats values = all(rest);
    if (count <= 0) return values;
    if constexpr (requires { &Isa::load_first; }) return Isa::load_first(values, from, count);
    std::memcpy(&values, from, count * sizeof(float));
    return values;
  }

  /// Joins `map` of each vector, in several chains so that none waits for its last step.
  template <auto kJoin>
  [[gnu::always_inline]] static Floats reduce(const float* input, int count, float rest, auto map) {
    Floats chains[4] = {all(rest), all(rest), all(rest), all(rest)};
    int i = 0;
    for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
      OCTAVO_UNROLL for (int j = 0; j < 4; ++j) {
        chains[j] = kJoin(chains[j], map(Base::load(input + i + j * kLanes)));
      }
    }
    for (; i < count; i += kLanes) {
      chains[0] = kJoin(chains[0], map(load(input + i, count - i, rest)));
    }
    return kJoin(kJoin(chains[0], chains[1]), kJoin(chains[2], chains[3]));
  }
  static Floats same(Floats x) { return x; }
  static Floats square(Floats x) { return x * x; }
  static Floats magnitude(Floats x) { return Floats(Ints(x) & 0x7FFFFFFF); }

  /// In 16 bits it is a row's length that fills the range, so no product of two can overflow.
  template <int kBytes>
  static float round(const float* input, int count, std::byte* output) {
    float step = kBytes == 4 ? 1 : 1e-20F;
    if (kBytes == 2) step += __builtin_sqrtf(sum(reduce<plus>(input, count, 0, square))) / 32000;
    if (kBytes == 1) step += highest(reduce<Isa::max>(input, count, 0, magnitude)) / 127;
    const Floats factor = all(1 / step);
    const Floats rounder = all(0x1.8p23F);  // Adding it leaves the nearest integer in the low bits.
    const Ints excess = Ints(rounder) - (kBytes == 1 ? kOffset : 0);
    for (int i = 0; i < count; i += kLanes, output += kLanes * kBytes) {
      const Floats x = load(input + i, count - i);
      if constexpr (kBytes == 4) {
        std::memcpy(output, &x, sizeof x);
      } else {
        Isa::template narrow<kBytes>(Ints(x * factor + rounder) - excess, output);
      }
    }
    return step;
  }

  template <int... kLane>
  static Ints column(const std::byte* first, std::size_t stride,
                     std::integer_sequence<int, kLane...> /*lanes*/) {
    return Ints{load_word(first + kLane * stride)...};
  }

  template <int kBytes>
  static void pack(const RoundedRows& rows, int depth, std::int32_t* words, std::int32_t* starts) {
    const Ints offsets = static_cast<std::int32_t>(kOffset * 0x01010101U) + Ints{};
    Ints surplus{};
    for (std::size_t at = 0; depth > 0; --depth, at += 4, words += kLanes) {
      Ints word = column(rows.data + at, rows.stride, Base::kEachLane);
      if constexpr (kBytes == 1) {
        word ^= offsets;
        surplus = Isa::template dot<1>(surplus, offsets, word);
      }
      std::memcpy(words, &word, sizeof word);
    }
    surplus = -surplus;
    std::memcpy(starts, &surplus, sizeof surplus);
  }

  /// `kVectors` vectors of outputs from `first` on, for all of `left`.
  template <int kBytes, int kVectors>
  static void multiply_panel(const RoundedRows left, const PackedRows right, int first,
                             float* output, std::size_t stride) {
    const std::size_t vector_words = static_cast<std::size_t>(right.depth) * kLanes;
    const std::int32_t* const panel = right.words + first / kLanes * vector_words;
    // Weights come from far memory, so the next panel is fetched in the time that this one takes.
    auto ahead = reinterpret_cast<std::uintptr_t>(panel + kVectors * vector_words);
    const std::size_t pace = Isa::kVectors * sizeof(Ints) / ((left.count + kRows - 1) / kRows);
    for (int row = 0; row < left.count; row += kRows) {
      Ints sums[kRows][kVectors];
      OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) {
        const Ints start = load_ints(right.starts + first + v * kLanes);
        OCTAVO_UNROLL for (int r = 0; r < kRows; ++r) sums[r][v] = start;
      }
      const std::byte* input = left.data + row * left.stride;
      for (const std::int32_t* weights = panel; weights != panel + vector_words;
           weights += kLanes, input += 4, ahead += pace) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end.
        __builtin_prefetch(reinterpret_cast<const void*>(ahead), 0, 2);
        Ints w[kVectors];
        OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) {
          w[v] = load_ints(weights + v * vector_words);
        }
        OCTAVO_UNROLL for (int r = 0; r < kRows; ++r) {
          const Ints x = load_word(input + r * left.stride) + Ints{};
          OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) {
            sums[r][v] = Isa::template dot<kBytes>(sums[r][v], x, w[v]);
          }
        }
      }
      OCTAVO_UNROLL for (int r = 0; r < kRows; ++r) {
        if (row + r >= left.count) break;
        const Floats step = all(left.steps[row + r]);
        OCTAVO_UNROLL for (int v = 0; v < kVectors; ++v) {
          const int at = first + v * kLanes;
          const Floats product =
              kBytes == 4 ? Floats(sums[r][v]) : __builtin_convertvector(sums[r][v], Floats);
          store(output + (row + r) * stride + at,
                product * Base::load(right.steps + at) * step + Base::load(right.bias + at),
                v + 1 < kVectors ? kLanes : right.count - at);
        }
      }
    }
  }

  template <int kBytes>
  static void multiply(const RoundedRows& left, const PackedRows& right, float* output,
                       std::size_t stride) {
    for (int first = 0; first < right.count;) {
      const int rest = (right.count - first + kLanes - 1) / kLanes;
      if (rest == 1) return multiply_panel<kBytes, 1>(left, right, first, output, stride);
      const bool pair = rest == 2 || rest == 4;
      (pair ? multiply_panel<kBytes, 2> : multiply_panel<kBytes, Isa::kVectors>)(left, right, first,
                                                                                 output, stride);
      first += (pair ? 2 : Isa::kVectors) * kLanes;
    }
  }

  /// The steps of a Hadamard transform that stay inside a vector.
  template <int kApart, int... kLane>
  [[gnu::always_inline]] static Floats butterflies(Floats x,
                                                   std::integer_sequence<int, kLane...> lanes) {
    if constexpr (kApart == kLanes) {
      return x;
    } else {
      const Floats signs{((kLane & kApart) != 0 ? -1.0F : 1.0F)...};
      return butterflies<2 * kApart>(x * signs + Base::template swapped<kApart>(x, lanes), lanes);
    }
  }

  static void spread(const float* input, int count, const float* shift, const float* factor,
                     float* output) {
    constexpr int kCount = kSpread / kLanes;
    for (int first = 0; first < count; first += kSpread) {
      Floats block[kCount];
      OCTAVO_UNROLL for (int i = 0; i < kCount; ++i) {
        const int at = first + i * kLanes;
        const Floats x = load(input + at, count - at) - Base::load(shift + at);
        block[i] = butterflies<1>(x * Base::load(factor + at), Base::kEachLane);
      }
      OCTAVO_UNROLL for (int power = 0; (1 << power) < kCount; ++power) {
        OCTAVO_UNROLL for (int i = 0; i < kCount; ++i) {
          const int other = i | (1 << power);
          if (other == i) continue;
          const Floats difference = block[i] - block[other];
          block[i] += block[other];
          block[other] = difference;
        }
      }
      OCTAVO_UNROLL for (int i = 0; i < kCount; ++i) {
        store(output + first + i * kLanes, block[i], kLanes);
      }
    }
  }

  static void normalize(float* values, const float* change, int count, const float* scale,
                        const float* shift, float epsilon) {
    const auto size = static_cast<float>(count);
    for (int i = 0; i < count; i += kLanes) {
      store(values + i, load(values + i, count - i) + load(change + i, count - i), count - i);
    }
    const float mean = sum(reduce<plus>(values, count, 0, same)) / size;
    for (int i = 0; i < count; i += kLanes) {
      store(values + i, load(values + i, count - i) - mean, count - i);
    }
    const float variance = sum(reduce<plus>(values, count, 0, square)) / size;
    const float factor = 1 / __builtin_sqrtf(variance + epsilon);
    for (int i = 0; i < count; i += kLanes) {
      const Floats normal = load(values + i, count - i) * factor;
      store(values + i, normal * load(scale + i, count - i) + load(shift + i, count - i),
            count - i);
    }
  }

  static float exponentiate(float* values, int count) {
    const float peak = highest(reduce<Isa::max>(values, count, kLowest, same));
    Floats sums{};
    _Pragma("GCC unroll 2") for (int i = 0; i < count; i += kLanes) {
      // The floor keeps squares from becoming denormal, which is slow.
      const Floats power =
          Base::exp(Isa::max(load(values + i, count - i, -1e30F) - peak, all(-40)));
      store(values + i, power, count - i);
      sums += power;
    }
    return sum(sums);
  }

  static void gelu(float* values, int count) {
    _Pragma("GCC unroll 4") for (int i = 0; i < count; i += kLanes) {
      // A minimax fit to the logit of the normal distribution.
      const Floats x = load(values + i, count - i);
      const Floats slope =
          Base::polynomial(Isa::min(x * x, all(36)), 0.0007030343F, -0.0740113F, -1.595016F);
      store(values + i, x / (1 + Base::exp(Isa::min(x * slope, all(30)))), count - i);
    }
  }

  static void add_and_rectify(const float* a, const float* b, int count, float* output) {
    for (int i = 0; i < count; i += kLanes) {
      const Floats both = load(a + i, count - i) + load(b + i, count - i);
      store(output + i, Isa::max(both, Floats{}), count - i);
    }
  }

  static void add_squares(const float* input, int count, float* sums) {
    for (int i = 0; i < count; i += kLanes) {
      store(sums + i, load(sums + i, count - i) + square(load(input + i, count - i)), count - i);
    }
  }
};

}  // namespace octavo::engine

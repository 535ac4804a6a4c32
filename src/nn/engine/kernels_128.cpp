/// The kernels that need no more than the build's own target.
#include <vector>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "nn/engine/simd.hpp"

namespace octavo::engine {
namespace {

/// Floats throughout, which the compiler maps to whatever the target has, such as NEON.
struct Portable {
  using Floats [[gnu::vector_size(16)]] = float;
  using Ints [[gnu::vector_size(16)]] = std::int32_t;
  static constexpr int kRows = 6;
  static constexpr int kVectors = 2;

  static Floats min(Floats a, Floats b) { return b < a ? b : a; }
  static Floats max(Floats a, Floats b) { return a < b ? b : a; }

  template <int kBytes>
  static Ints dot(Ints sum, Ints x, Ints weights) {
    return Ints(Floats(x) * Floats(weights) + Floats(sum));
  }
};

#if defined(__wasm_simd128__) || defined(__SSE2__)
/// WebAssembly and SSE2 multiply twice as many 16-bit integers as floats.
struct Simd128 : Portable {
  static constexpr int kRows = 4;

  template <int kBytes>
  static Ints dot(Ints sum, Ints x, Ints weights) {
    // These additions wrap, as they may on the unused rows past a tile's end.
#ifdef __wasm_simd128__
    return wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8(x, weights));
#else
    return Ints(_mm_add_epi32(__m128i(sum), _mm_madd_epi16(__m128i(x), __m128i(weights))));
#endif
  }

  template <int kBytes>
  static void narrow(Ints values, void* to) {
#ifdef __wasm_simd128__
    wasm_v128_store64_lane(to, wasm_i16x8_narrow_i32x4(values, values), 0);
#else
    _mm_storeu_si64(to, _mm_packs_epi32(__m128i(values), __m128i(values)));
#endif
  }
};
#endif

}  // namespace

const Kernels* simd128_kernels() {
#if defined(__wasm_simd128__) || defined(__SSE2__)
  static constexpr Kernels kKernels = Simd<Simd128>::kernels<2>("simd128");
  return &kKernels;
#else
  return nullptr;
#endif
}

const Kernels* portable_kernels() {
  static constexpr Kernels kKernels = Simd<Portable>::kernels<4>("portable");
  return &kKernels;
}

std::span<const Kernels* const> supported_kernels() {
  static const std::vector<const Kernels*> supported = [] {
    std::vector all{avx512_kernels(), avx2_kernels(), simd128_kernels(), portable_kernels()};
    std::erase(all, nullptr);
    return all;
  }();
  return supported;
}

}  // namespace octavo::engine

/// The kernels that need no more than the build's own target.
#include <vector>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#include "nn/engine/token_simd.hpp"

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

  template <int kBytes>
  static void narrow(Ints values, void* to) {
    using Number = std::conditional_t<kBytes == 1, std::int8_t, std::int16_t>;
    using Narrow [[gnu::vector_size(4 * kBytes)]] = Number;
    const auto narrow = __builtin_convertvector(values, Narrow);
    std::memcpy(to, &narrow, sizeof narrow);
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
#elif defined(__aarch64__)
/// Adds the product of bytes that most processors have had since ARMv8.2. Only tokens use it.
struct Neon : Portable {
  static constexpr bool kSignedBytes = true;

  template <int kBytes>
  static Ints dot(Ints sum, Ints x, Ints weights) {
    // In assembly, so that nothing else is compiled for that extension.
    asm(
#ifndef __ARM_FEATURE_DOTPROD
        ".arch armv8.2-a+dotprod\n"
#endif
        "sdot %0.4s, %1.16b, %2.16b"
        : "+w"(sum)
        : "w"(x), "w"(weights));
    return sum;
  }

  static bool runs_here() {
#ifdef __linux__
    return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#elif defined(__ARM_FEATURE_DOTPROD)
    return true;
#else
    return false;
#endif
  }
};
#endif

}  // namespace

const Kernels* simd128_kernels() {
#if defined(__wasm_simd128__) || defined(__SSE2__)
  static constexpr Kernels kKernels = TokenSimd<Simd128>::kernels<2>("simd128");
  return &kKernels;
#elif defined(__aarch64__)
  static constexpr Kernels kKernels = [] {
    Kernels kernels = TokenSimd<Portable>::kernels<4>("neon-dotprod");
    kernels.tokens.quick = TokenSimd<Neon>::multiplier<1>();
    return kernels;
  }();
  return Neon::runs_here() ? &kKernels : nullptr;
#else
  return nullptr;
#endif
}

const Kernels* portable_kernels() {
  static constexpr Kernels kKernels = TokenSimd<Portable>::kernels<4>("portable");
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

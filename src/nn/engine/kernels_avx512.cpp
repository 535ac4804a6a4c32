#include "nn/engine/kernels.hpp"

#ifdef __x86_64__
#include <immintrin.h>

#include <cstring>
#include <numbers>
#include <utility>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512vl,avx512vnni"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512bw,avx512vl,avx512vnni")
#endif

#include "nn/engine/token_simd.hpp"

namespace octavo::engine {
namespace {

struct Avx512 {
  using Floats [[gnu::vector_size(64)]] = float;
  using Ints [[gnu::vector_size(64)]] = std::int32_t;
  static constexpr int kRows = 8;
  static constexpr int kVectors = 3;
  // The unmasked forms of these intrinsics draw false warnings from GCC 12.
  static constexpr __mmask16 kAll = 0xFFFF;

  static Floats min(Floats a, Floats b) { return _mm512_maskz_min_ps(kAll, a, b); }
  static Floats max(Floats a, Floats b) { return _mm512_maskz_max_ps(kAll, a, b); }

  /// In assembly, because around the intrinsics GCC 12 copies each sum to another register.
  template <int kBytes>
  static Ints dot(Ints sum, Ints x, Ints weights) {
    if constexpr (kBytes == 1) {
      asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(weights));
    } else {
      asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(weights));
    }
    return sum;
  }

  template <int kBytes>
  static void narrow(Ints values, void* to) {
    if constexpr (kBytes == 1) {
      _mm_storeu_epi8(to, _mm512_maskz_cvtusepi32_epi8(kAll, __m512i(values)));
    } else {
      _mm256_storeu_epi16(to, _mm512_maskz_cvtepi32_epi16(kAll, __m512i(values)));
    }
  }

  static Floats load_first(Floats rest, const float* from, int count) {
    return _mm512_mask_loadu_ps(rest, (1U << count) - 1, from);
  }

  static void store_first(float* to, Floats values, std::ptrdiff_t count) {
    _mm512_mask_storeu_ps(to, (1U << count) - 1, values);
  }
};

constexpr Kernels kKernels = TokenSimd<Avx512>::kernels<2, 1>("avx512-vnni");

}  // namespace
}  // namespace octavo::engine

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

const octavo::engine::Kernels* octavo::engine::avx512_kernels() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl"))
    return &kKernels;
#endif
  return nullptr;
}

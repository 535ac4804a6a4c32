#include "nn/engine/kernels.hpp"

#ifdef __x86_64__
#include <immintrin.h>

#include <cstring>
#include <numbers>
#include <utility>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "nn/engine/token_simd.hpp"

namespace octavo::engine {
namespace {

struct Avx2 {
  using Floats [[gnu::vector_size(32)]] = float;
  using Ints [[gnu::vector_size(32)]] = std::int32_t;
  static constexpr int kRows = 6;
  static constexpr int kVectors = 2;

  static Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
  static Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }

  /// In assembly, so that the compiler cannot hoist the products and run out of registers.
  template <int kBytes>
  static Ints dot(Ints sum, Ints x, Ints weights) {
    Ints product;
    asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0"
        : "+x"(sum), "=&x"(product)
        : "x"(x), "x"(weights));
    return sum;
  }

  template <int kBytes>
  static void narrow(Ints values, void* to) {
    const auto both = __m256i(values);
    _mm_storeu_si128(static_cast<__m128i*>(to), _mm_packs_epi32(_mm256_castsi256_si128(both),
                                                                _mm256_extracti128_si256(both, 1)));
  }
};

constexpr Kernels kKernels = TokenSimd<Avx2>::kernels<2>("avx2");

}  // namespace
}  // namespace octavo::engine

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

const octavo::engine::Kernels* octavo::engine::avx2_kernels() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return &kKernels;
#endif
  return nullptr;
}

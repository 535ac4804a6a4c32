#include "nn/tensor.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <functional>
#include <new>
#include <numeric>
#include <utility>

namespace octavo {

std::size_t element_bytes(Element element) {
  switch (element) {
    case Element::int64:
      return 8;
    case Element::float32:
    case Element::int32:
      return 4;
    case Element::float16:
      return 2;
    default:
      return 1;
  }
}

Tensor Tensor::allocate(Element element, std::vector<std::int64_t> shape) {
  constexpr std::size_t kHugePage = 2 << 20;
  Tensor tensor{.element = element, .shape = std::move(shape)};
  const bool huge = tensor.bytes() >= 2 * kHugePage;
  const std::align_val_t alignment{huge ? kHugePage : 64};
  tensor.data = {::operator new(tensor.bytes(), alignment),
                 [alignment](void* data) { ::operator delete(data, alignment); }};
#ifdef __linux__
  // Huge pages are quicker both to fault in and to stream through.
  if (huge) madvise(tensor.data.get(), tensor.bytes(), MADV_HUGEPAGE);
#endif
  return tensor;
}

std::size_t Tensor::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

}  // namespace octavo

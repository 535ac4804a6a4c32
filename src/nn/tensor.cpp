#include "nn/tensor.hpp"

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
  static constexpr std::align_val_t kAlignment{64};
  Tensor tensor{.element = element, .shape = std::move(shape)};
  tensor.data = {::operator new(tensor.bytes(), kAlignment),
                 [](void* data) { ::operator delete(data, kAlignment); }};
  return tensor;
}

std::size_t Tensor::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

}  // namespace octavo

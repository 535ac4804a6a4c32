#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace octavo {

/// The values are ONNX's.
enum class Element : std::uint8_t {
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  int32 = 6,
  int64 = 7,
  boolean = 9,
  float16 = 10,
};

std::size_t element_bytes(Element element);

/// A dense row-major array. Copies share the data.
struct Tensor {
  Element element = Element::float32;
  std::vector<std::int64_t> shape;
  std::shared_ptr<void> data;

  /// Allocates without clearing, aligned for any vector unit.
  static Tensor allocate(Element element, std::vector<std::int64_t> shape);

  /// A copy of `values`, whose type must be the one that `element` names.
  template <class T>
  static Tensor of(Element element, std::vector<std::int64_t> shape, const std::vector<T>& values) {
    Tensor tensor = allocate(element, std::move(shape));
    std::uninitialized_copy_n(values.begin(), tensor.count(), tensor.values<T>().begin());
    return tensor;
  }

  std::size_t count() const;
  std::size_t bytes() const { return count() * element_bytes(element); }

  /// `T` must be the type that `element` names.
  template <class T>
  std::span<T> values() const {
    return {static_cast<T*>(data.get()), count()};
  }
};

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

}  // namespace octavo

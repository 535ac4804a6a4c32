#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nn/matrix.hpp"

namespace octavo {

/// A checkpoint's tensors, by PyTorch's names and in its layouts. Any thread may read them.
class Weights {
 public:
  using Shape = std::vector<std::int64_t>;

  static constexpr int kLargestAxis = 10'000'000;

  virtual ~Weights() = default;

  virtual bool has(const std::string& name) const = 0;
  /// Throws Error if there is no such tensor.
  virtual Shape shape(const std::string& name) const = 0;
  /// Fills `values`, which are whole rows, from the value `first` on, whatever the stored width.
  virtual void read(const std::string& name, std::size_t first, std::span<float> values) const = 0;

  /// Throws Error unless the tensor has that axis, and it is not empty.
  int size(const std::string& name, std::size_t axis) const;

  // The rest throw Error unless the tensor has the shape that they are given.
  void check_shape(const std::string& name, const Shape& expected) const;
  std::vector<float> vector(const std::string& name, int size) const;
  Matrix matrix(const std::string& name, int rows, int columns) const;
  /// Lends each row in turn, with only a few in memory.
  void for_rows(const std::string& name, int rows, int columns,
                const std::function<void(int, std::span<const float>)>& visit) const;
};

enum class Stored : std::uint8_t { float32, float16, bfloat16 };

/// Fills `values` from the start of `bytes`.
void widen(std::string_view bytes, Stored stored, std::span<float> values);

}  // namespace octavo

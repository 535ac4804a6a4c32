#include "nn/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/fail.hpp"
#include "nn/half.hpp"

namespace octavo {

static_assert(std::endian::native == std::endian::little);

int Weights::size(const std::string& name, std::size_t axis) const {
  const Shape sizes = shape(name);
  if (axis >= sizes.size() || sizes[axis] < 1 || sizes[axis] > kLargestAxis) {
    fail("The weights {} cannot have the shape [{}].", name, fmt::join(sizes, ", "));
  }
  return static_cast<int>(sizes[axis]);
}

void Weights::check_shape(const std::string& name, const Shape& expected) const {
  if (shape(name) != expected) {
    fail("The weights {} have the shape [{}], but config.json calls for [{}].", name,
         fmt::join(shape(name), ", "), fmt::join(expected, ", "));
  }
}

std::vector<float> Weights::vector(const std::string& name, int size) const {
  check_shape(name, {size});
  std::vector<float> values(size);
  read(name, 0, values);
  return values;
}

Matrix Weights::matrix(const std::string& name, int rows, int columns) const {
  check_shape(name, {rows, columns});
  Matrix matrix(rows, columns);
  for_rows(name, rows, columns, [&](int row, std::span<const float> values) {
    std::ranges::copy(values, matrix[row].begin());
  });
  return matrix;
}

void Weights::for_rows(const std::string& name, int rows, int columns,
                       const std::function<void(int, std::span<const float>)>& visit) const {
  constexpr int kBand = 32;  // They stay in the cache.
  check_shape(name, {rows, columns});
  const std::size_t width = columns;
  std::vector<float> band;
  for (int first = 0; first < rows; first += kBand) {
    const int count = std::min(kBand, rows - first);
    band.resize(count * width);
    read(name, first * width, band);
    for (int i = 0; i < count; ++i) visit(first + i, std::span(band).subspan(i * width, width));
  }
}

void widen(std::string_view bytes, Stored stored, std::span<float> values) {
  if (stored == Stored::float32) {
    std::memcpy(values.data(), bytes.data(), values.size_bytes());
    return;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint32_t half = 0;
    std::memcpy(&half, &bytes[2 * i], 2);
    values[i] = stored == Stored::bfloat16 ? std::bit_cast<float>(half << 16) : float_of_half(half);
  }
}

}  // namespace octavo

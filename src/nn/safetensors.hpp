#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "nn/tensor.hpp"
#include "octavo/row.hpp"

namespace octavo {

/// A .safetensors file. Only what is asked for is read, so it is never in memory whole.
class Safetensors {
 public:
  /// Throws Error if the header is damaged or the file is cut short.
  explicit Safetensors(Bytes file);

  bool has(const std::string& name) const { return header_.find(name) != nullptr; }
  /// Never empty: a scalar is [1]. Throws Error if there is no such tensor.
  std::vector<std::int64_t> shape(const std::string& name) const;
  /// Fills `values` from the `first` on, in row-major order, whatever the stored width.
  void read(const std::string& name, std::size_t first, std::span<float> values) const;

 private:
  const Value& entry(const std::string& name) const;
  [[noreturn]] void damaged(std::string_view cause) const;

  Bytes file_;
  Row header_;
  std::size_t data_start_ = 0;
};

}  // namespace octavo

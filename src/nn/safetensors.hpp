#pragma once

#include <cstddef>
#include <string>

#include "nn/weights.hpp"
#include "octavo/row.hpp"

namespace octavo {

/// A .safetensors file. Only what is asked for is read, so it is never in memory whole.
class Safetensors final : public Weights {
 public:
  /// Throws Error if the header is damaged or the file is cut short.
  explicit Safetensors(Bytes file);

  bool has(const std::string& name) const override { return header_.find(name) != nullptr; }
  /// Never empty: a scalar is [1].
  Shape shape(const std::string& name) const override;
  void read(const std::string& name, std::size_t first, std::span<float> values) const override;

 private:
  const Value& entry(const std::string& name) const;
  [[noreturn]] void damaged(std::string_view cause) const;

  Bytes file_;
  Row header_;
  std::size_t data_start_ = 0;
};

}  // namespace octavo

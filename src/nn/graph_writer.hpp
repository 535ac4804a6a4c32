/// Writes ONNX graphs.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nn/tensor.hpp"

namespace octavo {

/// A graph, and the large constants that it names but does not hold.
struct WrittenGraph {
  std::string onnx;
  std::vector<NamedTensor> weights;
};

/// Builds a graph of opset 17 a node at a time. Values are referred to by the names it returns.
class GraphWriter {
 public:
  using Name = std::string;
  struct Attribute {
    const char* name;
    std::variant<std::int64_t, float, std::vector<std::int64_t>> value;
  };

  /// -1 leaves a size open.
  Name input(const Name& name, Element element, const std::vector<std::int64_t>& shape);
  void output(const Name& name, Element element);
  Name constant(const Tensor& tensor);
  Name scalar(float value);
  Name integers(const std::vector<std::int64_t>& values);

  /// A standard operator, or with a prefix one of ONNX Runtime's: "com.microsoft.Gelu".
  /// An input of "" is left out.
  Name node(std::string_view type, std::initializer_list<Name> inputs,
            std::initializer_list<Attribute> attributes = {});

  WrittenGraph finish() &&;

 private:
  Name new_name() { return "v" + std::to_string(names_++); }

  std::string graph_;  ///< A GraphProto.
  std::vector<NamedTensor> weights_;
  int names_ = 0;
};

}  // namespace octavo

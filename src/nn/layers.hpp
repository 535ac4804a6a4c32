/// Writes a checkpoint's layers into a graph. Activations are matrices, with a row for each token.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "nn/graph_writer.hpp"
#include "nn/safetensors.hpp"

namespace octavo {

enum class Precision : std::uint8_t {
  float32,
  int8,  ///< For the CPU. Weights have a scale for each output, and activations for each token.
};

class LayerWriter {
 public:
  using Name = GraphWriter::Name;

  /// Both must outlive it.
  LayerWriter(GraphWriter& graph, const Safetensors& weights, Precision precision)
      : graph_(&graph), weights_(&weights), precision_(precision) {}

  /// The rows `ids` of the table `name`.
  Name lookup(const Name& ids, const std::string& name, std::int64_t rows, std::int64_t width);
  /// The linear layer `name` without its bias, which the next node can often add as it goes.
  Name product(const Name& x, const std::string& name, std::int64_t in, std::int64_t out);
  Name bias(const std::string& name, std::int64_t out);
  Name linear(const Name& x, const std::string& name, std::int64_t in, std::int64_t out);
  Name layer_norm(const Name& x, const std::string& name, std::int64_t width, float epsilon);

  /// Throws Error unless the checkpoint's tensor has that shape.
  Tensor read(const std::string& name, const std::vector<std::int64_t>& shape) const;

 private:
  struct Matrix {
    Tensor values;
    Tensor steps;  ///< For each stored row, if the values are int8.
  };

  Matrix read_matrix(const std::string& name, std::int64_t rows, std::int64_t columns,
                     bool transpose) const;
  void check_shape(const std::string& name, const std::vector<std::int64_t>& shape) const;

  GraphWriter* graph_;
  const Safetensors* weights_;
  Precision precision_;
};

}  // namespace octavo

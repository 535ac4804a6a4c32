/// Writes a checkpoint's layers into a graph. Activations are matrices, with a row for each token.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "nn/graph_writer.hpp"
#include "nn/safetensors.hpp"

namespace octavo {

enum class Precision : std::uint8_t {
  float32,
  int8,  ///< For the CPU.
};

/// In 8 bits, a few large values would take all the range, and leave none for the rest. They occur
/// in certain tokens, so each token gets its own scale; and in certain channels, which therefore
/// stay in 32 bits. The two cut the error in BERT's and RoBERTa's hidden states about fivefold.
class LayerWriter {
 public:
  using Name = GraphWriter::Name;

  /// Activations, ready for any number of linear layers to take.
  struct Operand {
    Name values;
    std::vector<std::int64_t> outliers;  ///< The channels that stay in 32 bits,
    Name exact;                          ///< and their values.
    Name scaled;  ///< The other channels, divided by `scales` so that each token's peak is 1.
    Name scales;
  };

  /// Both must outlive it.
  LayerWriter(GraphWriter& graph, const Safetensors& weights, Precision precision)
      : graph_(&graph), weights_(&weights), precision_(precision) {}

  /// The rows `ids` of the table `name`.
  Name lookup(const Name& ids, const std::string& name, std::int64_t rows, std::int64_t width);
  /// The channels with the highest `suspicion`, if any is given, stay in 32 bits.
  Operand operand(const Name& x, std::span<const float> suspicion = {});
  /// Suspects the channels to which the linear layer `name` gives the largest weights.
  Operand operand_for(const Name& x, const std::string& name, std::int64_t in, std::int64_t out);
  /// Suspects the channels whose scale and shift are least like the others'.
  Operand layer_norm(const Name& x, const std::string& name, std::int64_t width, float epsilon);
  /// The linear layer `name` without its bias, for a next node that adds it as it goes.
  Name product(const Operand& x, const std::string& name, std::int64_t in, std::int64_t out);
  Name bias(const std::string& name, std::int64_t out);
  Name linear(const Operand& x, const std::string& name, std::int64_t in, std::int64_t out);

  /// Throws Error unless the checkpoint's tensor has that shape.
  Tensor read(const std::string& name, const std::vector<std::int64_t>& shape) const;

 private:
  struct Matrix {
    Tensor values;
    Tensor steps;  ///< For each stored row, if the values are int8.
    Tensor exact;  ///< The stored columns that were kept out of them, as rows.
  };

  Matrix read_matrix(const std::string& name, std::int64_t rows, std::int64_t columns,
                     bool transpose, std::span<const std::int64_t> outliers = {}) const;
  void for_bands(const std::string& name, std::int64_t rows, std::int64_t columns,
                 const std::function<void(std::span<float>, std::size_t first_row)>& visit) const;
  void check_shape(const std::string& name, const std::vector<std::int64_t>& shape) const;

  GraphWriter* graph_;
  const Safetensors* weights_;
  Precision precision_;
};

}  // namespace octavo

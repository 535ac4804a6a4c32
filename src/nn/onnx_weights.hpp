#pragma once

#include <map>
#include <string>

#include "nn/engine/onnx.hpp"
#include "nn/weights.hpp"
#include "octavo/bytes.hpp"

namespace octavo {

/// The weights in a graph that PyTorch exported, by the names that they had there.
///
/// The exporter renames and transposes a linear layer's matrix, which is found through its bias.
/// A graph's one LSTM has ONNX's order of gates, as the matrices `lstm.inputs`, `lstm.states` and
/// `lstm.biases`, each with the forward direction first.
class OnnxWeights final : public Weights {
 public:
  /// Names lose whatever wrappers put before `landmark`, which is one of them. Throws Error if the
  /// graph cannot be read or has no such weights.
  OnnxWeights(const Bytes& file, std::string_view landmark);

  bool has(const std::string& name) const override { return entries_.contains(name); }
  Shape shape(const std::string& name) const override { return entry(name).shape; }
  void read(const std::string& name, std::size_t first, std::span<float> values) const override;

 private:
  struct Entry {
    Shape shape;
    std::string_view bytes;
    Stored stored;
    bool transposed;
  };

  void index(const engine::Graph& graph, std::string_view landmark);
  const Entry& entry(const std::string& name) const;

  Bytes file_;
  std::map<std::string, Entry> entries_;
};

}  // namespace octavo

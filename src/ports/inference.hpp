/// Runs ONNX graphs.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "nn/tensor.hpp"
#include "octavo/bytes.hpp"

namespace octavo {

struct TensorInfo {
  std::string name;
  std::vector<std::int64_t> shape;  ///< -1 where the graph leaves a size open.
};

/// A loaded graph. Each `run` uses only the calling thread, and many may run at once.
class Network {
 public:
  virtual ~Network() = default;

  virtual const std::vector<TensorInfo>& inputs() const = 0;
  /// The graph's outputs, in its order. Throws Error.
  virtual std::vector<Tensor> run(std::span<const NamedTensor> inputs) const = 0;
};

struct NetworkOptions {
  int device = -1;  ///< -1 is the CPU; from 0, a CUDA device.
  /// Values for initialisers that the graph marks as external, so that large weights need not be
  /// copied into it.
  std::vector<NamedTensor> weights;
};

std::unique_ptr<Network> load_network(const Bytes& onnx, const NetworkOptions& options = {});

}  // namespace octavo

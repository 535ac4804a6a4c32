/// The parts of an ONNX file that the engine reads.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace octavo::engine {

/// Thrown for a graph that the engine does not run, which is then left to ONNX Runtime.
struct Unsupported : std::exception {};

inline void require(bool supported) {
  if (!supported) throw Unsupported();
}

struct Constant {
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> integers;
  std::string_view float_bytes;
  std::string_view half_bytes;  ///< Of 16-bit floats, which only OnnxWeights reads.

  std::vector<float> floats() const;
};

struct Attribute {
  std::vector<std::int64_t> integers;
  float number = 0;
  std::string_view text;
  std::string_view tensor;  ///< Still encoded.
};

struct Node {
  std::string_view op;
  std::vector<std::string_view> inputs;
  std::string_view output;  ///< The first.
  std::map<std::string_view, Attribute> attributes;

  std::vector<std::int64_t> integers(std::string_view name,
                                     const std::vector<std::int64_t>& fallback = {}) const;
  std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  float number(std::string_view name, float fallback) const;
  std::string_view text(std::string_view name, std::string_view fallback) const;
};

/// A graph without its Identity and Constant nodes. It borrows the file's bytes.
struct Graph {
  std::vector<Node> nodes;  ///< Each after those that it reads.
  std::unordered_map<std::string_view, Constant> constants;
  std::string_view input;   ///< Empty unless it has just one.
  std::string_view output;  ///< The first.

  const Constant* constant(std::string_view name) const;
};

/// Throws Unsupported, also for a damaged file.
Graph read_onnx(std::string_view file);

/// Replaces the runs of arithmetic that exporters write for Gelu, Swish, HardSwish and
/// LayerNormalization by one node each, then drops nodes whose values are not needed.
void simplify(Graph& graph);

}  // namespace octavo::engine

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_set>

#include "nn/engine/onnx.hpp"

namespace octavo::engine {
namespace {

using Name = std::string_view;

/// Walks back from a value to what it was made of. The empty name means that it does not match.
class Patterns {
 public:
  explicit Patterns(const Graph& graph) : graph_(graph) {
    for (const Node& node : graph.nodes) makers_[node.output] = &node;
  }

  /// The `x` of x * (1 + erf(x / sqrt 2)) * 0.5.
  Name gelu(Name y) const {
    const Name product = with(y, "Mul", 0.5);
    const Name x = operand(product, "Mul");
    const Name erf = with(operand(product, "Mul", 1), "Add", 1);
    return same(x, with(operand(erf, "Erf"), "Div", std::numbers::sqrt2));
  }

  /// The `x` of x * sigmoid(x).
  Name swish(Name y) const {
    const Name inner = operand(operand(y, "Mul", 1), "Sigmoid");
    const Name scaled = with(inner, "Mul", 1);
    return same(operand(y, "Mul"), scaled.empty() ? inner : scaled);
  }

  /// The `x` of x * hard_sigmoid(x), or of x * clip(x + 3, 0, 6) / 6.
  Name hard_swish(Name y) const {
    for (const std::size_t side : {0, 1}) {
      const Name gate = operand(y, "Mul", side);
      const Name x = same(operand(gate, "HardSigmoid"), operand(y, "Mul", 1 - side));
      if (x.empty()) continue;
      const Node& node = *makers_.at(gate);
      if (near(node.number("alpha", 0), 1.0 / 6) && near(node.number("beta", 0.5F), 0.5)) return x;
    }
    const Name product = with(y, "Div", 6);
    const Name clip = operand(product, "Mul", 1);
    if (!is(operand(clip, "Clip", 1), 0) || !is(operand(clip, "Clip", 2), 6)) return {};
    return same(operand(product, "Mul"), with(operand(clip, "Clip"), "Add", 3));
  }

  /// The `x` of (x - mean) / sqrt(variance + epsilon), along the last axis.
  Name normalized(Name y, float& epsilon) const {
    const Name centred = operand(y, "Div");
    const Name sum = operand(operand(y, "Div", 1), "Sqrt");
    const Name squares = mean_of(operand(sum, "Add"));
    if (same(centred, with(squares, "Pow", 2)).empty()) return {};
    epsilon = scalar(operand(sum, "Add", 1));
    if (std::isnan(epsilon)) return {};
    return same(operand(centred, "Sub"), mean_of(operand(centred, "Sub", 1)));
  }

 private:
  static bool near(double a, double b) { return std::abs(a - b) < 1e-5; }
  static Name same(Name a, Name b) { return a == b ? a : Name(); }

  Name operand(Name value, Name op, std::size_t index = 0) const {
    const auto found = makers_.find(value);
    if (found == makers_.end() || found->second->op != op) return {};
    return index < found->second->inputs.size() ? found->second->inputs[index] : Name();
  }

  /// The first operand, if the second is `number`.
  Name with(Name value, Name op, double number) const {
    return is(operand(value, op, 1), number) ? operand(value, op) : Name();
  }

  Name mean_of(Name value) const {
    const Name x = operand(value, "ReduceMean");
    return !x.empty() && makers_.at(value)->integers("axes") == std::vector<std::int64_t>{-1}
               ? x
               : Name();
  }

  float scalar(Name value) const {
    const Constant* constant = graph_.constant(value);
    return constant && constant->float_bytes.size() == sizeof(float) ? constant->floats()[0] : NAN;
  }

  bool is(Name value, double number) const { return near(scalar(value), number); }

  const Graph& graph_;
  std::unordered_map<Name, const Node*> makers_;
};

}  // namespace

void simplify(Graph& graph) {
  const Patterns patterns(graph);
  std::unordered_set<Name> needed{graph.output};
  std::vector<Node> kept;
  for (std::size_t i = graph.nodes.size(); i-- > 0;) {
    const Node& original = graph.nodes[i];
    if (!needed.contains(original.output)) continue;
    Node& node = kept.emplace_back(original);
    const auto replace = [&](Name op, Name input) {
      if (!input.empty()) node = {.op = op, .inputs = {input}, .output = node.output};
      return !input.empty();
    };
    replace("Gelu", patterns.gelu(node.output));
    replace("Swish", patterns.swish(node.output));
    replace("HardSwish", patterns.hard_swish(node.output));
    if (float epsilon = 0;
        replace("LayerNormalization", patterns.normalized(original.output, epsilon))) {
      node.attributes["epsilon"].number = epsilon;
    }
    needed.insert(node.inputs.begin(), node.inputs.end());
  }
  graph.nodes.assign(kept.rbegin(), kept.rend());
}

}  // namespace octavo::engine

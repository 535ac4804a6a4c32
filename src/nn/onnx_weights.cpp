#include "nn/onnx_weights.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace octavo {

OnnxWeights::OnnxWeights(const Bytes& file, std::string_view landmark) : file_(file.load()) {
  try {
    index(engine::read_onnx(file_.view()), landmark);
  } catch (const engine::Unsupported&) {
    fail("The graph is damaged, or keeps its weights in a way that only ONNX Runtime reads.");
  }
}

void OnnxWeights::index(const engine::Graph& graph, std::string_view landmark) {
  const auto marked = std::ranges::find_if(
      graph.constants, [&](const auto& constant) { return constant.first.ends_with(landmark); });
  if (marked == graph.constants.end()) fail("The graph has no weights called {}.", landmark);
  const std::string_view root = marked->first.substr(0, marked->first.size() - landmark.size());

  const auto add = [&](std::string name, std::string_view source, bool transposed = false) {
    const engine::Constant* constant = graph.constant(source);
    if (!constant || (constant->float_bytes.empty() && constant->half_bytes.empty())) return;
    Shape shape = constant->shape;
    if (shape.size() == 3) shape = {shape[0] * shape[1], shape[2]};
    if (transposed && shape.size() != 2) return;
    if (transposed) std::swap(shape[0], shape[1]);
    const bool half = constant->float_bytes.empty();
    entries_.try_emplace(std::move(name),
                         Entry{shape, half ? constant->half_bytes : constant->float_bytes,
                               half ? Stored::float16 : Stored::float32, transposed});
  };
  for (const auto& [name, constant] : graph.constants) {
    if (name.starts_with(root)) add(std::string(name.substr(root.size())), name);
  }

  std::map<std::string_view, std::string_view> matrices;  // By the product that each gives.
  for (const engine::Node& node : graph.nodes) {
    if (node.op == "MatMul") matrices[node.output] = node.inputs.back();
    if (node.op == "LSTM" && node.inputs.size() > 3) {
      add("lstm.inputs", node.inputs[1]);
      add("lstm.states", node.inputs[2]);
      add("lstm.biases", node.inputs[3]);
    }
    std::string_view bias = node.inputs.front();
    if (node.op != "Add" || !bias.starts_with(root)) continue;
    bias.remove_prefix(root.size());
    if (!bias.ends_with(".bias")) continue;
    add(std::string(bias.substr(0, bias.rfind('.'))) + ".weight", matrices[node.inputs.back()],
        true);
  }
}

void OnnxWeights::read(const std::string& name, std::size_t first, std::span<float> values) const {
  const Entry& found = entry(name);
  const std::size_t width = found.stored == Stored::float32 ? 4 : 2;
  if ((first + values.size()) * width > found.bytes.size()) {
    fail("The weights {} are too few for the model.", name);
  }
  if (!found.transposed) return widen(found.bytes.substr(first * width), found.stored, values);
  const auto rows = static_cast<std::size_t>(found.shape[0]);
  const auto columns = static_cast<std::size_t>(found.shape[1]);
  std::vector<float> run(values.size() / columns);
  for (std::size_t column = 0; column < columns; ++column) {
    widen(found.bytes.substr((column * rows + first / columns) * width), found.stored, run);
    for (std::size_t row = 0; row < run.size(); ++row) values[row * columns + column] = run[row];
  }
}

const OnnxWeights::Entry& OnnxWeights::entry(const std::string& name) const {
  if (!has(name)) fail("The graph has no weights called {}.", name);
  return entries_.at(name);
}

}  // namespace octavo

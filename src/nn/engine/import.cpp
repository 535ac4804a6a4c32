/// Turns ONNX nodes into layers, one by one; `fused` then joins them.
#include <algorithm>
#include <cmath>
#include <string>

#include "nn/engine/layers.hpp"
#include "nn/engine/onnx.hpp"

namespace octavo::engine {
namespace {

using Integers = std::vector<std::int64_t>;

/// An ONNX value. Maps are always stored channels last, so a node that only reorders or regroups
/// axes costs nothing: it changes the letters in `axes`.
struct Value {
  std::vector<Operand> parts;  ///< Joined along the channels.
  /// n: batch, c: channels, h, w. In attention, c splits into p: query, key or value, g: head, and
  /// d: depth; and k is the keys' w.
  std::string axes;
  int heads = 0;
  int role = -1;  ///< Which of p, once one is picked. 3 is the scores, and 4 their softmax.
  float scale = 1;
};

class Importer {
 public:
  explicit Importer(const Graph& graph) : graph_(graph) {}

  Layers run() && {
    values_[graph_.input] = emit({.op = Op::input, .channels = 3}, "nchw");
    for (const Node& node : graph_.nodes) {
      const bool on_maps = std::ranges::any_of(
          node.inputs, [&](std::string_view input) { return values_.contains(input); });
      if (on_maps && node.op != "Shape") {
        values_[node.output] = convert(node);
      } else if (node.op == "Concat") {
        shapes_[node.output] = &node;
      }
    }
    require(values_.contains(graph_.output));
    const Value& output = values_.at(graph_.output);
    require(output.axes == "nwc" || (output.axes == "nchw" && channels(output) == 1));
    require(map(output).layer + 1 == std::ssize(layers_));
    return std::move(layers_);
  }

 private:
  Value convert(const Node& node) {
    static const std::map<std::string_view, Activation> activations = {
        {"Relu", Activation::relu},       {"Gelu", Activation::gelu},
        {"Swish", Activation::swish},     {"HardSwish", Activation::hard_swish},
        {"Sigmoid", Activation::sigmoid},
    };
    const std::string_view op = node.op;
    if (op == "Add" || op == "Mul") return arithmetic(node);
    const Value& x = value(node, 0);
    if (activations.contains(op)) return affine(x, {1}, {0}, activations.at(op));
    if (op == "HardSigmoid") {
      return affine(x, {node.number("alpha", 0.2F)}, {node.number("beta", 0.5F)},
                    Activation::clamp);
    }
    if (op == "BatchNormalization") return batch_normalization(node, x);
    if (op == "LayerNormalization") return layer_normalization(node, x);
    if (op == "MatMul") return product(node, x);
    if (op == "Softmax") return softmax(node, x);
    if (op == "Transpose") return transpose(node, x);
    if (op == "Squeeze" || op == "Unsqueeze") return squeeze(node, x);
    if (op == "Reshape") return reshape(node, x);
    if (op == "Slice") return slice(node, x);
    require(x.axes == "nchw");
    if (op == "Conv") return convolution(node, x);
    if (op == "ConvTranspose") return transposed_convolution(node, x);
    if (op == "MaxPool" || op == "AveragePool") return pool(node, x);
    if (op == "Concat") return concat(node);
    if (op == "Resize") return resize(node, x);
    require(op == "GlobalAveragePool" || (op == "ReduceMean" && axes_of(node) == Integers{2, 3} &&
                                          node.integer("keepdims", 1) == 1));
    return emit({.op = Op::mean, .channels = channels(x), .inputs = {map(x)}}, x.axes);
  }

  const Value& value(const Node& node, std::size_t input) const {
    require(input < node.inputs.size() && values_.contains(node.inputs[input]));
    return values_.at(node.inputs[input]);
  }

  const Constant& constant(const Node& node, std::size_t input) const {
    require(input < node.inputs.size() && graph_.constants.contains(node.inputs[input]));
    return graph_.constants.at(node.inputs[input]);
  }

  Integers axes_of(const Node& node) const {
    return node.inputs.size() > 1 ? constant(node, 1).integers : node.integers("axes");
  }

  static std::size_t position(std::int64_t axis, std::size_t rank) {
    const auto at =
        static_cast<std::size_t>(axis < 0 ? axis + static_cast<std::int64_t>(rank) : axis);
    require(at < rank);
    return at;
  }

  int channels(const Value& x) const {
    int count = 0;
    for (const Operand& part : x.parts) count += layers_[part.layer].channels;
    return count;
  }

  /// The one map that `x` is, as it is stored.
  static Operand map(const Value& x) {
    require(x.parts.size() == 1 && x.parts[0].zoom == 1 && x.heads == 0);
    return x.parts[0];
  }

  Value emit(Layer layer, std::string axes) {
    require(layer.channels > 0);
    layers_.push_back(std::move(layer));
    return {.parts = {{.layer = static_cast<int>(layers_.size()) - 1}}, .axes = std::move(axes)};
  }

  /// `scale` and `shift` have one number, or one for each channel.
  Value affine(const Value& x, std::vector<float> scale, std::vector<float> shift,
               Activation activation = Activation::none) {
    for (std::vector<float>* numbers : {&scale, &shift}) {
      if (numbers->size() == 1) numbers->assign(channels(x), float{numbers->front()});
      require(std::ssize(*numbers) == channels(x));
    }
    return emit({.op = Op::depthwise,
                 .channels = channels(x),
                 .inputs = {map(x)},
                 .filters = {{std::move(scale), std::move(shift), activation}}},
                x.axes);
  }

  Value arithmetic(const Node& node) {
    const bool add = node.op == "Add";
    const std::size_t first = values_.contains(node.inputs[0]) ? 0 : 1;
    Value x = value(node, first);
    require(node.inputs.size() == 2);
    if (const Constant* other = graph_.constant(node.inputs[1 - first])) {
      const std::vector<float> numbers = other->floats();
      if (x.role == 0 && numbers.size() == 1 && (!add || numbers[0] == 0)) {
        if (!add) x.scale *= numbers[0];
        return x;
      }
      const std::size_t from_end = x.axes.size() - x.axes.find('c');
      require(numbers.size() == 1 || (from_end <= other->shape.size() &&
                                      *(other->shape.end() - from_end) == std::ssize(numbers)));
      return add ? affine(x, {1}, numbers) : affine(x, numbers, {0});
    }
    Value y = value(node, 1 - first);
    require(x.axes == y.axes && channels(x) == channels(y) && y.parts.size() == 1);
    Layer layer{.op = Op::blend, .channels = channels(x)};
    if (add) {
      if (x.parts[0].zoom != 1) std::swap(x, y);
      require(y.parts.size() == 1 && y.heads == 0);
      layer.inputs = {map(x)};
      layer.residual = y.parts[0];
    } else {
      if (is_one_pixel(map(x).layer)) std::swap(x, y);
      require(is_one_pixel(map(y).layer));
      layer.inputs = {map(x), map(y)};
    }
    return emit(std::move(layer), x.axes);
  }

  bool is_one_pixel(int layer) const {
    while (layers_[layer].op != Op::mean && layer > 0 && layers_[layer].pointwise()) {
      layer = layers_[layer].inputs[0].layer;
    }
    return layers_[layer].op == Op::mean;
  }

  Value batch_normalization(const Node& node, const Value& x) {
    std::vector<float> scale = constant(node, 1).floats();
    std::vector<float> shift = constant(node, 2).floats();
    const std::vector<float> mean = constant(node, 3).floats();
    const std::vector<float> variance = constant(node, 4).floats();
    require(x.axes.find('c') == 1 && shift.size() == scale.size() && mean.size() == scale.size() &&
            variance.size() == scale.size());
    const float epsilon = node.number("epsilon", 1e-5F);
    for (std::size_t c = 0; c < scale.size(); ++c) {
      scale[c] /= std::sqrt(variance[c] + epsilon);
      shift[c] -= mean[c] * scale[c];
    }
    return affine(x, scale, shift);
  }

  Value layer_normalization(const Node& node, const Value& x) {
    require(x.axes.substr(position(node.integer("axis", -1), x.axes.size())) == "c");
    Value y = emit({.op = Op::normalize,
                    .channels = channels(x),
                    .inputs = {map(x)},
                    .number = node.number("epsilon", 1e-5F)},
                   x.axes);
    if (node.inputs.size() == 1) return y;
    return affine(y, constant(node, 1).floats(), constant(node, 2).floats());
  }

  static void set_window(Layer& layer, const Node& node, const Integers& size) {
    const Integers strides = node.integers("strides", {1, 1});
    Integers pads = node.integers("pads", {0, 0, 0, 0});
    require(size.size() == 2 && strides.size() == 2 && pads.size() == 4 &&
            node.integers("dilations", {1, 1}) == Integers{1, 1} &&
            node.integer("ceil_mode", 0) == 0);
    if (const std::string_view mode = node.text("auto_pad", "NOTSET"); mode != "NOTSET") {
      require(mode == "SAME_UPPER" && strides == Integers{1, 1});
      pads = {(size[0] - 1) / 2, (size[1] - 1) / 2, size[0] / 2, size[1] / 2};
    }
    const auto axis = [&](int i) {
      constexpr int kLargest = 32;
      require(size[i] <= kLargest && strides[i] >= 1 && strides[i] <= kLargest &&
              std::min(pads[i], pads[i + 2]) >= 0 && std::max(pads[i], pads[i + 2]) < size[i]);
      return Axis{static_cast<int>(size[i]), static_cast<int>(strides[i]),
                  static_cast<int>(pads[i]), static_cast<int>(pads[i + 2])};
    };
    layer.y = axis(0);
    layer.x = axis(1);
  }

  /// The weights of a Conv or ConvTranspose, which are stored as [a][b][height][width].
  const Constant& kernel(const Node& node) const {
    const Constant& weights = constant(node, 1);
    require(weights.shape.size() == 4 && !weights.float_bytes.empty());
    return weights;
  }

  std::vector<float> bias(const Node& node, std::size_t count) const {
    if (node.inputs.size() < 3) return std::vector<float>(count);
    require(constant(node, 2).floats().size() == count);
    return constant(node, 2).floats();
  }

  Value convolution(const Node& node, const Value& x) {
    const Integers& shape = kernel(node).shape;
    const std::int64_t groups = node.integer("group", 1);
    const std::size_t outputs = shape[0];
    const std::size_t inputs = shape[1];
    const std::size_t taps = shape[2] * shape[3];
    require(groups == 1 ? shape[1] == channels(x)
                        : inputs == 1 && shape[0] == groups && groups == channels(x));
    const std::vector<float> stored = kernel(node).floats();
    Filter filter{.weights = std::vector<float>(stored.size()), .bias = bias(node, outputs)};
    for (std::size_t i = 0; i < inputs; ++i) {
      for (std::size_t t = 0; t < taps; ++t) {
        for (std::size_t o = 0; o < outputs; ++o) {
          filter.weights[(t * inputs + i) * outputs + o] = stored[(o * inputs + i) * taps + t];
        }
      }
    }
    Layer layer{.op = groups == 1 ? Op::convolve : Op::depthwise,
                .channels = filter.outputs(),
                .inputs = groups == 1 ? x.parts : std::vector{map(x)}};
    layer.filters.push_back(std::move(filter));
    set_window(layer, node, {shape[2], shape[3]});
    return emit(std::move(layer), x.axes);
  }

  Value pointwise(const Value& x, Filter filter) {
    Layer layer{.op = Op::convolve, .channels = filter.outputs(), .inputs = {map(x)}};
    layer.filters.push_back(std::move(filter));
    return emit(std::move(layer), x.axes);
  }

  /// Only the kind whose 2 by 2 squares do not overlap.
  Value transposed_convolution(const Node& node, const Value& x) {
    const Integers& shape = kernel(node).shape;
    Layer window;
    set_window(window, node, {shape[2], shape[3]});
    require(window.y == Axis{2, 2} && window.x == window.y && shape[0] == channels(x) &&
            node.integer("group", 1) == 1 && !node.attributes.contains("output_shape") &&
            node.integers("output_padding", {0, 0}) == Integers{0, 0});
    const std::size_t outputs = shape[1];
    const std::vector<float> stored = kernel(node).floats();
    Filter filter{.weights = std::vector<float>(stored.size()),
                  .bias = std::vector<float>(4 * outputs)};
    for (std::size_t i = 0; i < stored.size(); ++i) {
      filter.weights[(i / 4 / outputs * 4 + i % 4) * outputs + i / 4 % outputs] = stored[i];
    }
    const Value squares = pointwise(x, std::move(filter));
    const Value y =
        emit({.op = Op::unfold, .channels = static_cast<int>(outputs), .inputs = {map(squares)}},
             x.axes);
    return affine(y, {1}, bias(node, outputs));
  }

  Value pool(const Node& node, const Value& x) {
    Layer layer{.op = Op::maximum, .channels = channels(x), .inputs = {map(x)}};
    set_window(layer, node, node.integers("kernel_shape"));
    if (node.op == "AveragePool") {
      require(layer.y.before + layer.y.after + layer.x.before + layer.x.after == 0);
      const std::size_t taps = static_cast<std::size_t>(layer.y.size) * layer.x.size;
      layer.op = Op::depthwise;
      layer.filters = {{std::vector<float>(taps * layer.channels, 1 / static_cast<float>(taps)),
                        std::vector<float>(layer.channels)}};
    }
    return emit(std::move(layer), x.axes);
  }

  Value concat(const Node& node) const {
    constexpr std::size_t kMostParts = 64;  // Each Concat could double them.
    require(node.integer("axis", 0) == 1);
    Value joined{.axes = "nchw"};
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const Value& part = value(node, i);
      require(part.axes == joined.axes);
      joined.parts.insert(joined.parts.end(), part.parts.begin(), part.parts.end());
      require(joined.parts.size() <= kMostParts);
    }
    return joined;
  }

  Value resize(const Node& node, const Value& x) const {
    const std::vector<float> scales = constant(node, 2).floats();
    require(node.text("mode", "nearest") == "nearest" && node.text("nearest_mode", "") == "floor" &&
            node.text("coordinate_transformation_mode", "") == "asymmetric");
    for (const int zoom : {2, 4, 8}) {
      const auto factor = static_cast<float>(zoom);
      if (scales == std::vector<float>{1, 1, factor, factor})
        return {{{map(x).layer, zoom}}, x.axes};
    }
    throw Unsupported();
  }

  Value product(const Node& node, const Value& x) {
    if (x.heads == 0) {
      const Constant& weights = constant(node, 1);
      std::vector<float> numbers = weights.floats();
      require(x.axes.ends_with('c') && weights.shape.size() == 2 &&
              weights.shape[0] == channels(x) &&
              std::ssize(numbers) / channels(x) == weights.shape[1]);
      return pointwise(x, {std::move(numbers), std::vector<float>(weights.shape[1])});
    }
    const Value& y = value(node, 1);
    require(x.parts == y.parts && x.heads == y.heads);
    if (x.role == 0 && x.axes == "ngwd" && y.role == 1 && y.axes == "ngdw") {
      return {x.parts, "ngwk", x.heads, 3, x.scale};
    }
    require(x.role == 4 && x.axes == "ngwk" && y.role == 2 && y.axes == "ngwd");
    return emit({.op = Op::attend,
                 .channels = channels(x) / 3,
                 .inputs = x.parts,
                 .number = x.scale,
                 .heads = x.heads},
                "ngwd");
  }

  Value softmax(const Node& node, Value x) {
    // The default axis depends on the opset.
    require(node.attributes.contains("axis") &&
            position(node.integer("axis", 0), x.axes.size()) + 1 == x.axes.size());
    if (x.role == 3 && x.axes == "ngwk") return x.role = 4, x;
    require(x.axes.ends_with('c'));
    return emit({.op = Op::softmax, .channels = channels(x), .inputs = {map(x)}}, x.axes);
  }

  static Value transpose(const Node& node, const Value& x) {
    Value y = x;
    y.axes.clear();
    for (const std::int64_t axis : node.integers("perm")) {
      y.axes += x.axes[position(axis, x.axes.size())];
    }
    require(std::ranges::is_permutation(x.axes, y.axes));
    return y;
  }

  Value squeeze(const Node& node, Value x) const {
    const Integers axes = axes_of(node);
    require(axes.size() == 1);
    if (node.op == "Unsqueeze") {
      require(x.axes == "ncw" && position(axes[0], 4) == 2);
      return x.axes = "nchw", x;
    }
    const std::size_t at = position(axes[0], x.axes.size());
    require(x.axes[at] == 'h' || (x.axes[at] == 'p' && x.role >= 0));
    return x.axes.erase(at, 1), x;
  }

  Value slice(const Node& node, Value x) const {
    const Integers& starts = constant(node, 1).integers;
    require(x.axes.starts_with('p') && x.role < 0 && starts.size() == 1 && starts[0] >= 0 &&
            starts[0] < 3 && constant(node, 2).integers == Integers{starts[0] + 1} &&
            constant(node, 3).integers == Integers{0});
    return x.role = static_cast<int>(starts[0]), x;
  }

  /// The sizes that a Reshape asks for, with one 0 for each stretch that is computed.
  Integers target(const Node& node) const {
    const auto found = shapes_.find(node.inputs.back());
    if (found == shapes_.end()) return constant(node, 1).integers;
    Integers sizes;
    for (const std::string_view name : found->second->inputs) {
      const Constant* known = graph_.constant(name);
      for (const std::int64_t size : known ? known->integers : Integers{0}) sizes.push_back(size);
    }
    return sizes;
  }

  /// Only those that lead into and out of a transformer block.
  Value reshape(const Node& node, Value x) const {
    const Integers sizes = target(node);
    const int count = channels(x);
    map(x);
    if (x.axes == "nchw" && sizes == Integers{0, -1}) return x.axes = "ncw", x;
    if (x.axes == "nwgd" && sizes.size() == 3 && sizes[2] == count) return x.axes = "nwc", x;
    require(x.axes == "nwc");
    if (sizes.size() == 4 && sizes[1] == 1 && sizes[3] == count) return x.axes = "nhwc", x;
    require(sizes.size() == 5 && sizes[2] == 3 && sizes[3] > 0 && sizes[3] <= count &&
            count % (3 * sizes[3]) == 0 && sizes[4] == count / (3 * sizes[3]));
    return {x.parts, "nwpgd", static_cast<int>(sizes[3])};
  }

  const Graph& graph_;
  Layers layers_;
  std::unordered_map<std::string_view, Value> values_;
  std::unordered_map<std::string_view, const Node*> shapes_;
};

}  // namespace

std::optional<Layers> import_layers(std::string_view onnx) try {
  Graph graph = read_onnx(onnx);
  require(!graph.input.empty());
  for (const auto& [name, constant] : graph.constants) require(constant.half_bytes.empty());
  simplify(graph);
  return fused(Importer(graph).run());
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace octavo::engine

#include "nn/encoder_graph.hpp"

#include <algorithm>
#include <utility>

#include "nn/transformer/linear.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

using Name = GraphWriter::Name;

/// Activations have two axes, which keeps ONNX Runtime from fusing a sum and its normalisation into
/// SkipLayerNormalization: on a CPU that is several times slower than the two apart.
class EncoderWriter {
 public:
  EncoderWriter(const Architecture& architecture, const Weights& weights)
      : shape_(&architecture), weights_(&weights), width_(architecture.width) {}

  WrittenGraph write() && {
    Name x = embed(graph_.input("input_ids", Element::int64, {-1}));
    for (int i = 0; i < shape_->layers; ++i) {
      check_cancelled();
      const LayerNames names = shape_->layer(*weights_, i);
      x = add_and_norm(x, attend(x, names), names.mix_norm);
      x = add_and_norm(x, feed_forward(x, names), names.narrow_norm);
    }
    graph_.output(x, Element::float32);
    return std::move(graph_).finish();
  }

 private:
  Name embed(const Name& ids) {
    const std::string root = shape_->locate(*weights_, "embeddings.");
    const Name table =
        constant(weights_->matrix(root + "word_embeddings.weight", shape_->vocabulary, width_));
    const Name places = graph_.node("Slice", {constant(shape_->positions(*weights_)),
                                              graph_.integers({0}), graph_.node("Shape", {ids})});
    return add_and_norm(graph_.node("Gather", {table, ids}), places, root + "LayerNorm");
  }

  Name attend(const Name& x, const LayerNames& names) {
    const Name batch_axis = graph_.integers({0});
    const auto project = [&](const std::string& name) {
      return graph_.node("Unsqueeze", {linear(x, name, width_, width_), batch_axis});
    };
    const Name heads = graph_.node("com.microsoft.MultiHeadAttention",
                                   {project(names.query), project(names.key), project(names.value)},
                                   {{"num_heads", std::int64_t{shape_->heads}}});
    return linear(graph_.node("Squeeze", {heads, batch_axis}), names.mix, width_, width_);
  }

  Name feed_forward(const Name& x, const LayerNames& names) {
    const int inner = shape_->inner_width;
    const Name wide = product(x, names.widen, width_, inner);
    return linear(activate(wide, bias(names.widen, inner)), names.narrow, inner, width_);
  }

  Name activate(const Name& x, const Name& bias) {
    using enum Architecture::Activation;
    if (shape_->activation == relu) return graph_.node("Relu", {graph_.node("Add", {x, bias})});
    return graph_.node(
        shape_->activation == gelu ? "com.microsoft.BiasGelu" : "com.microsoft.FastGelu",
        {x, bias});
  }

  Name add_and_norm(const Name& x, const Name& change, const std::string& name) {
    const Norm norm(*weights_, name, width_, shape_->epsilon);
    return graph_.node(
        "LayerNormalization",
        {graph_.node("Add", {x, change}), constant(norm.scale), constant(norm.shift)},
        {{"epsilon", norm.epsilon}});
  }

  Name product(const Name& x, const std::string& name, int in, int out) {
    return graph_.node("MatMul",
                       {x, constant(weights_->matrix(name + ".weight", out, in).transposed())});
  }
  Name bias(const std::string& name, int out) {
    return constant(weights_->vector(name + ".bias", out));
  }
  Name linear(const Name& x, const std::string& name, int in, int out) {
    return graph_.node("Add", {product(x, name, in, out), bias(name, out)});
  }

  Name constant(const std::vector<float>& values) {
    return graph_.constant(Tensor::of(Element::float32, {std::ssize(values)}, values));
  }
  Name constant(const Matrix& matrix) {
    const Tensor tensor = Tensor::allocate(Element::float32, {matrix.rows(), matrix.columns()});
    float* to = tensor.values<float>().data();
    for (int row = 0; row < matrix.rows(); ++row) to = std::ranges::copy(matrix[row], to).out;
    return graph_.constant(tensor);
  }

  const Architecture* shape_;
  const Weights* weights_;
  int width_;
  GraphWriter graph_;
};

}  // namespace

WrittenGraph write_encoder(const Architecture& architecture, const Weights& weights) {
  return EncoderWriter(architecture, weights).write();
}

}  // namespace octavo

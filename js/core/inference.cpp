/// Forwards to js/src/ports/inference.ts.
#include "ports/inference.hpp"

#include <utility>

#include "base/fail.hpp"
#include "host.hpp"

namespace octavo {
namespace {

using js::val;

std::vector<std::int64_t> shape_from(const val& sizes) {
  std::vector<std::int64_t> shape;
  for (const val& size : sizes) shape.push_back(size.as<int>());
  return shape;
}

/// The tensors, whose data stays where it is.
val spans_of(std::span<const NamedTensor> tensors) {
  val views = val::array();
  for (const auto& [name, tensor] : tensors) {
    const val shape = val::array();
    for (const std::int64_t size : tensor.shape) shape.call<void>("push", static_cast<int>(size));
    val view = val::object();
    view.set("name", val::u8string(name.c_str()));
    view.set("element", static_cast<int>(tensor.element));
    view.set("shape", shape);
    view.set("bytes", js::span_of({static_cast<const char*>(tensor.data.get()), tensor.bytes()}));
    views.call<void>("push", view);
  }
  return views;
}

/// It lasts as long as its worker, as every model does.
class WebNetwork final : public Network {
 public:
  explicit WebNetwork(val network) : network_(std::move(network)) {
    for (const val& input : network_["inputs"]) {
      inputs_.push_back({input["name"].as<std::string>(), shape_from(input["shape"])});
    }
  }

  const std::vector<TensorInfo>& inputs() const override { return inputs_; }

  std::vector<Tensor> run(std::span<const NamedTensor> inputs) const override {
    std::vector<Tensor> outputs;
    for (const val& output : js::call(network_, "run", spans_of(inputs))) {
      const auto element = static_cast<Element>(output["element"].as<int>());
      outputs.push_back(Tensor::allocate(element, shape_from(output["shape"])));
      js::copy_into(outputs.back().data.get(), output["bytes"]);
    }
    return outputs;
  }

 private:
  val network_;
  std::vector<TensorInfo> inputs_;
};

}  // namespace

std::unique_ptr<Network> load_network(const Bytes& onnx, const NetworkOptions& options) {
  if (options.device >= 0) {
    fail("JavaScript has no CUDA devices. Leave `device` at -1, and see `executionProviders`.");
  }
  return std::make_unique<WebNetwork>(
      js::call(js::host(), "loadNetwork", js::span_of(onnx.view()), spans_of(options.weights)));
}

}  // namespace octavo

#include <gmock/gmock.h>

#include "nn/graph_writer.hpp"
#include "octavo/error.hpp"
#include "ports/inference.hpp"
#include "support/files.hpp"

namespace octavo {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Bytes doubler() {
  GraphWriter writer;
  const auto x = writer.input("x", Element::float32, {-1, 2});
  writer.output(writer.node("Add", {x, x}), Element::float32);
  return Bytes(std::move(writer).finish().onnx);
}

TEST(OnnxRuntime, RunsAGraphWhoseOutputOutlivesIt) {
  const NamedTensor input{"x", Tensor::allocate(Element::float32, {1, 2})};
  std::ranges::copy(std::array{1.0F, 2.5F}, input.tensor.values<float>().begin());
  auto network = load_network(doubler());
  EXPECT_EQ(network->inputs().at(0).name, "x");
  EXPECT_THAT(network->inputs().at(0).shape, ElementsAre(-1, 2));
  const Tensor output = network->run({&input, 1}).at(0);
  network.reset();
  EXPECT_THAT(output.shape, ElementsAre(1, 2));
  EXPECT_EQ(output.values<float>()[1], 5);
}

TEST(OnnxRuntime, FindsExternalWeightsBesideTheGraph) {
  const std::vector<float> twos(5000, 2);
  const Tensor weights = Tensor::of(Element::float32, {std::ssize(twos)}, twos);
  GraphWriter writer;
  const auto x = writer.input("x", Element::float32, {-1});
  writer.output(writer.node("Add", {x, writer.constant(weights)}), Element::float32);
  const WrittenGraph graph = std::move(writer).finish();
  const test::TempFolder folder;
  folder.write(graph.weights.at(0).name, {static_cast<char*>(weights.data.get()), weights.bytes()});

  const NamedTensor input{"x", weights};
  const auto network = load_network(Bytes::from_file(folder.write("model.onnx", graph.onnx)));
  EXPECT_EQ(network->run({&input, 1}).at(0).values<float>().back(), 4);
}

TEST(OnnxRuntime, FailuresAreErrors) {
  EXPECT_THROW(load_network(Bytes(std::string("not a graph"))), Error);
  const NamedTensor wide{"x", Tensor::allocate(Element::float32, {1, 3})};
  EXPECT_THROW(load_network(doubler())->run({&wide, 1}), Error);
  EXPECT_THAT(
      [] { load_network(doubler(), {.device = 99}); },
      ThrowsMessage<Error>(HasSubstr("Cannot use CUDA device 99. Install onnxruntime-gpu")));
}

}  // namespace
}  // namespace octavo

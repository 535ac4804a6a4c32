#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "nn/engine/net.hpp"
#include "nn/graph_writer.hpp"
#include "ocr/image_model.hpp"
#include "octavo/error.hpp"
#include "ports/models.hpp"
#include "support/pages.hpp"

namespace octavo::engine {
namespace {

using Floats = std::vector<float>;

Floats run(const Net& net, Size size, const Floats& input) {
  Floats output;
  net.run(
      size.height, size.width, [&](const Map& map) { std::ranges::copy(input, map.data); },
      [&](const Map& map) { output.assign(map.data, map.row(map.height)); });
  return output;
}

/// The largest difference, as a share of the largest expected value. NaN if any value is.
float error(const Floats& found, std::span<const float> expected) {
  EXPECT_EQ(found.size(), expected.size());
  float worst = 0;
  float largest = 0;
  for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) {
    if (std::isnan(found[i])) return NAN;
    worst = std::max(worst, std::abs(found[i] - expected[i]));
    largest = std::max(largest, std::abs(expected[i]));
  }
  return worst / largest;
}

double activated(Activation activation, double x) {
  const double sigmoid = 1 / (1 + std::exp(-x));
  const double results[] = {x,
                            std::max(x, 0.0),
                            x * std::erfc(-x / std::numbers::sqrt2) / 2,
                            x * sigmoid,
                            x * std::clamp(x / 6 + 0.5, 0.0, 1.0),
                            sigmoid,
                            std::clamp(x, 0.0, 1.0)};
  return results[static_cast<int>(activation)];
}

/// A layer with a window, in the slow and obvious way.
Floats reference(const Layer& layer, Size size, int channels, const Floats& input) {
  Floats output;
  const Filter& filter = layer.filters[0];
  for (int place = 0; place < layer.y.places(size.height) * layer.x.places(size.width); ++place) {
    for (int o = 0; o < layer.channels; ++o) {
      double sum = layer.op == Op::maximum ? -1e30 : filter.bias[o];
      for (int tap = 0; tap < layer.y.size * layer.x.size; ++tap) {
        const int y = place / layer.x.places(size.width) * layer.y.stride - layer.y.before +
                      tap / layer.x.size;
        const int x = place % layer.x.places(size.width) * layer.x.stride - layer.x.before +
                      tap % layer.x.size;
        if (y < 0 || y >= size.height || x < 0 || x >= size.width) continue;
        const float* pixel = &input[(y * size.width + x) * channels];
        if (layer.op == Op::maximum) sum = std::max<double>(sum, pixel[o]);
        if (layer.op == Op::depthwise) sum += pixel[o] * filter.weights[tap * channels + o];
        for (int c = 0; layer.op == Op::convolve && c < channels; ++c) {
          sum += pixel[c] * filter.weights[(tap * channels + c) * layer.channels + o];
        }
      }
      output.push_back(layer.op == Op::maximum ? sum : activated(filter.activation, sum));
    }
  }
  return output;
}

TEST(Engine, WindowsMatchTheReferenceOnEveryInstructionSet) {
  std::mt19937 chance(7);
  const auto pick = [&](std::vector<int> options) { return options[chance() % options.size()]; };
  const auto numbers = [&](int count, double spread) {
    Floats values(count);
    for (float& value : values) value = std::normal_distribution(0.0, spread)(chance);
    return values;
  };
  const auto axis = [&] {
    const int size = pick({1, 1, 2, 3, 5});
    return Axis{size, pick({1, 1, 2}), pick({0, (size - 1) / 2}), pick({0, size / 2})};
  };
  for (int trial = 0; trial < 150; ++trial) {
    const Size size{pick({5, 8, 9, 13, 27}), pick({5, 6})};
    const int channels = pick({1, 3, 15, 16, 17, 50});
    const Op op = std::array{Op::convolve, Op::depthwise, Op::maximum}[trial % 3];
    Layer layer{op,    op == Op::convolve ? pick({1, 7, 16, 33, 65}) : channels, {{0}}, {}, axis(),
                axis()};
    const int depth = layer.y.size * layer.x.size * (op == Op::convolve ? channels : 1);
    layer.filters = {{numbers(depth * layer.channels, 1 / std::sqrt(depth)),
                      numbers(layer.channels, 1), static_cast<Activation>(trial % 7)}};
    const Floats input = numbers(size.width * size.height * channels, 1);
    const Floats expected = reference(layer, size, channels, input);
    const Layers layers{{.channels = channels}, layer};
    for (const Kernels* kernels : supported_kernels()) {
      SCOPED_TRACE(testing::Message() << kernels->name << ", trial " << trial);
      EXPECT_LT(error(run(Net(layers, Precision::exact, *kernels), size, input), expected), 4e-3);
      EXPECT_LT(error(run(Net(layers, Precision::quick, *kernels), size, input), expected), 6e-2);
    }
  }
}

TEST(Engine, IntegerSumsDoNotOverflow) {
  constexpr int kDepth = 5000;
  Layer layer{Op::convolve, 1, {{0}}};
  layer.filters = {{Floats(kDepth, 1), {0}}};
  for (const Kernels* kernels : supported_kernels()) {
    const Net net({{.channels = kDepth}, layer}, Precision::exact, *kernels);
    EXPECT_NEAR(run(net, {1, 1}, Floats(kDepth, 3))[0], 3 * kDepth, 0.03 * kDepth);
  }
}

Bytes model(const std::string& name) {
  return model_file("PaddlePaddle/PP-OCRv6_" + name + "_onnx", "inference.onnx").load();
}

TEST(Engine, PaddleNetworksMatchOnnxRuntime) {
  for (const std::string name : {"tiny_det", "tiny_rec", "small_det", "small_rec"}) {
    const bool detector = name.ends_with("det");
    const Size size = detector ? Size{256, 96} : Size{232, 48};
    test::Page page(size);
    page.write("Engine 42", {size.width / 2.0, size.height / 2.0});
    const NamedTensor planes{"x", image_tensor(page.pixels(), detector ? kImageNet : kCentred)};
    const Bytes onnx = model(name);
    const Tensor expected = load_network(onnx)->run({&planes, 1}).at(0);

    Floats input(planes.tensor.count());
    for (std::size_t i = 0; i < input.size(); ++i) {
      input[i] = planes.tensor.values<float>()[i % 3 * (input.size() / 3) + i / 3];
    }
    const std::optional<Layers> layers = import_layers(onnx.view());
    ASSERT_TRUE(layers) << name;
    for (const Kernels* kernels : supported_kernels()) {
      const Floats found = run(Net(*layers, Precision::exact, *kernels), size, input);
      EXPECT_LT(error(found, expected.values<float>()), 0.04) << name << " " << kernels->name;
    }
  }
}

TEST(Engine, EightBitsRoundAlikeOnEveryIntegerInstructionSet) {
  for (const std::string name : {"tiny_det", "tiny_rec"}) {
    const Size size = name == "tiny_det" ? Size{256, 96} : Size{232, 48};
    std::mt19937 chance(3);
    Floats input(size.width * size.height * 3);
    for (float& value : input) value = std::uniform_real_distribution(-1.0F, 1.0F)(chance);
    const Bytes onnx = model(name);
    Layers layers = *import_layers(onnx.view());
    if (layers.back().op == Op::softmax) layers.pop_back();  // Its sum depends on the lanes.
    const Floats expected = run(Net(layers, Precision::quick), size, input);
    for (const Kernels* kernels : supported_kernels()) {
      if (kernels->quick.bytes == sizeof(float)) continue;
      EXPECT_TRUE(run(Net(layers, Precision::quick, *kernels), size, input) == expected)
          << name << " " << kernels->name;
    }
  }
}

TEST(Engine, RefusesAPictureThatDoesNotSuitTheNetwork) {
  const Bytes onnx = model("tiny_det");
  const Net net(*import_layers(onnx.view()));
  EXPECT_THROW(run(net, {40, 40}, Floats(40 * 40 * 3)), Error);
}

TEST(Engine, LeavesOtherGraphsToOnnxRuntime) {
  GraphWriter writer;
  const auto input = writer.input("x", Element::float32, {1, 3, -1, -1});
  const auto mean = writer.node("ReduceMean", {input}, {{"axes", std::vector<std::int64_t>{1}}});
  writer.output(writer.node("Abs", {mean}), Element::float32);
  const Bytes onnx(std::move(writer).finish().onnx);
  EXPECT_FALSE(import_layers(onnx.view()));

  Floats found;
  ImageModel(onnx, -1, kCentred).run(Pixmap({3, 2}, 1, 0), Precision::exact, [&](const Map& map) {
    found.assign(map.data, map.row(map.height));
  });
  EXPECT_EQ(found, Floats(6, 1));
}

TEST(Engine, SurvivesDamagedFiles) {
  const Bytes whole = model("tiny_det");
  EXPECT_FALSE(import_layers(whole.view().substr(0, whole.size() / 2)));
  std::mt19937 chance(11);
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::string file(whole.view());
    file[chance() % 60'000] = static_cast<char>(chance() % 8);  // Among the nodes.
    const std::optional<Layers> layers = import_layers(file);
    try {
      if (layers) run(Net(*layers), {32, 32}, Floats(32 * 32 * 3));
    } catch (const Error&) {
      ++refused;
    }
    refused += layers ? 0 : 1;
  }
  EXPECT_GT(refused, 15);
}

}  // namespace
}  // namespace octavo::engine

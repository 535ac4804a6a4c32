#include "nn/transformer/transformer.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "nn/encoder_graph.hpp"
#include "octavo/error.hpp"
#include "ports/inference.hpp"

namespace octavo::test {
namespace {

Matrix noise(int rows, int columns, std::mt19937& random, float mean = 0) {
  std::normal_distribution<float> normal(mean);
  Matrix matrix(rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (float& value : matrix[row]) value = normal(random);
  }
  return matrix;
}

/// Relative to the size of what is `expected`.
double error(const Matrix& found, const Matrix& expected) {
  double wrong = 0;
  double all = 0;
  for (int row = 0; row < expected.rows(); ++row) {
    for (int i = 0; i < expected.columns(); ++i) {
      wrong += std::pow(found[row][i] - expected[row][i], 2);
      all += std::pow(expected[row][i], 2);
    }
  }
  return std::sqrt(wrong / all);
}

Matrix plain_product(const Matrix& x, const Matrix& weights, std::span<const float> bias) {
  Matrix y(x.rows(), weights.rows());
  for (int row = 0; row < y.rows(); ++row) {
    for (int i = 0; i < y.columns(); ++i) {
      y[row][i] = std::inner_product(x[row].begin(), x[row].end(), weights[i].begin(), bias[i]);
    }
  }
  return y;
}

void for_each_arithmetic(const std::function<void(Arithmetic)>& test) {
  for (const engine::Kernels* kernels : engine::supported_kernels()) {
    for (const bool quick : {false, true}) {
      SCOPED_TRACE(std::string(kernels->name) + (quick ? ", quick" : ", exact"));
      test({quick, kernels});
    }
  }
}

TEST(Linear, MatchesThePlainProductAtSizesThatStraddleTheVectors) {
  for_each_arithmetic([](Arithmetic arithmetic) {
    std::mt19937 random(7);
    for (const int inputs : {1, 15, 16, 129, 300}) {
      for (const int outputs : {3, 16, 17, 64, 100}) {
        const Matrix x = noise(19, inputs, random, 1);
        const Matrix weights = noise(outputs, inputs, random);
        const Matrix bias = noise(1, outputs, random);
        EXPECT_LT(
            error(Linear(weights, bias[0], arithmetic)(x), plain_product(x, weights, bias[0])),
            arithmetic.quick ? 0.02 : 5e-4)
            << inputs << " by " << outputs;
      }
    }
  });
}

TEST(Linear, NeitherOverflowsNorLosesSmallChannelsBesideALargeOne) {
  for_each_arithmetic([](Arithmetic arithmetic) {
    std::mt19937 random(7);
    const Matrix alike = noise(9, 4096, random, 1000);
    const std::vector<float> zeros(9);
    EXPECT_LT(error(Linear(alike, {}, arithmetic)(alike), plain_product(alike, alike, zeros)),
              0.02);

    const Matrix x = noise(9, 256, random);
    const Matrix weights = noise(9, 256, random);
    Norm source;
    source.scale.assign(256, 1);
    source.shift.assign(256, 0);
    source.scale[5] = 100;
    source.shift[6] = 50;
    for (int row = 0; row < 9; ++row) {
      x[row][5] *= 100;
      x[row][6] += 50;
      weights[row][5] /= 100;
    }
    EXPECT_LT(error(Linear(weights, {}, arithmetic, &source)(x), plain_product(x, weights, zeros)),
              0.01);
  });
}

/// A BERT whose sizes suit no vector.
class SeededBert final : public Weights {
 public:
  static constexpr int kWidth = 42;
  static constexpr int kInner = 150;
  static constexpr int kTokens = 111;

  const Architecture architecture =
      Architecture::of_bert(Row{{"num_hidden_layers", 2},
                                {"num_attention_heads", 2},
                                {"hidden_size", kWidth},
                                {"intermediate_size", kInner},
                                {"vocab_size", kTokens},
                                {"max_position_embeddings", kTokens}});

  bool has(const std::string& name) const override {
    return name.ends_with(".weight") && name.find("token_type") == std::string::npos;
  }
  Shape shape(const std::string& name) const override {
    const auto says = [&](const char* part) { return name.find(part) != std::string::npos; };
    const int outputs = says("intermediate") ? kInner : kWidth;
    if (says("bias") || says("LayerNorm")) return {outputs};
    if (says("embeddings")) return {kTokens, kWidth};
    return {outputs, says("output") && !says("attention") ? kInner : kWidth};
  }
  void read(const std::string& name, std::size_t first, std::span<float> values) const override {
    std::mt19937 random(std::accumulate(name.begin(), name.end(), first));
    std::normal_distribution<float> normal(name.ends_with("LayerNorm.weight") ? 1 : 0, 0.2F);
    for (float& value : values) value = normal(random);
  }
};

TEST(Transformer, MatchesItsGraphOnOnnxRuntime) {
  const SeededBert bert;
  WrittenGraph graph = write_encoder(bert.architecture, bert);
  const auto network = load_network(Bytes(graph.onnx), {.weights = std::move(graph.weights)});
  for (const int tokens : {1, 17, SeededBert::kTokens}) {
    std::vector<std::int64_t> ids(tokens);
    std::iota(ids.rbegin(), ids.rend(), 0);
    std::vector<int> wanted;
    for (int place = 0; place < tokens; place += 1 + place % 2) wanted.push_back(place);
    const NamedTensor input{"input_ids", Tensor::of(Element::int64, {tokens}, ids)};
    const Matrix expected = Matrix(network->run({&input, 1}).at(0)).picked(wanted);
    for_each_arithmetic([&](Arithmetic arithmetic) {
      const Transformer transformer(bert.architecture, bert, arithmetic, 17);
      EXPECT_LT(error(transformer.run(ids, wanted), expected),
                arithmetic.quick && tokens > 17 ? 0.04 : 1e-3)
          << tokens;
    });
  }
}

TEST(Transformer, RefusesATokenThatItLacks) {
  const SeededBert bert;
  const std::vector<std::int64_t> ids{SeededBert::kTokens};
  EXPECT_THROW(Transformer(bert.architecture, bert, {}).run(ids, {}), Error);
}

}  // namespace
}  // namespace octavo::test

#include "nn/transformer/lstm.hpp"

#include <algorithm>

#include "octavo/call.hpp"

namespace octavo {
namespace {

/// In ONNX's order.
enum Gate : std::uint8_t { kInput, kOutput, kForget, kCell, kGates };

}  // namespace

Lstm::Lstm(const Weights& weights, int width, Arithmetic arithmetic) : arithmetic_(arithmetic) {
  const int gates = kGates * (width / 2);
  const Matrix inputs = weights.matrix("lstm.inputs", 2 * gates, width);
  const Matrix states = weights.matrix("lstm.states", 2 * gates, width / 2);
  const Matrix biases = weights.matrix("lstm.biases", 2, 2 * gates);
  for (int way = 0; way < 2; ++way) {
    directions_[way] = {{inputs.band(way * gates, gates), biases[way].first(gates), arithmetic},
                        {states.band(way * gates, gates), biases[way].last(gates), arithmetic}};
  }
}

Matrix Lstm::operator()(const Matrix& x) const {
  const int size = x.columns() / 2;
  Matrix y(x.rows(), x.columns());
  parallel_for(2, [&](std::size_t way) {
    const Matrix given = directions_[way].from_input(x);
    const Matrix states = y.strip(static_cast<int>(way) * size, size);
    const Matrix gates(1, kGates * size);
    const auto gate = [&](Gate which, int i) -> float& { return gates[0][which * size + i]; };
    // tanh(x) is 2 * logistic(2 * x) - 1.
    const auto squash = [&](std::span<float> values) {
      arithmetic_.kernels->activate(engine::Activation::sigmoid, values.data(), values.size());
    };
    std::vector<float> cells(size);
    Matrix state = Matrix::zeros(1, size);
    for (int step = 0; step < x.rows(); ++step) {
      const int row = way == 0 ? step : x.rows() - 1 - step;
      directions_[way].from_state.apply(state, gates);
      std::ranges::transform(gates[0], given[row], gates[0].begin(), std::plus<>());
      for (int i = 0; i < size; ++i) gate(kCell, i) *= 2;
      squash(gates[0]);
      for (int i = 0; i < size; ++i) {
        cells[i] = gate(kForget, i) * cells[i] + gate(kInput, i) * (2 * gate(kCell, i) - 1);
        gate(kCell, i) = 2 * cells[i];
      }
      squash(gates[0].last(size));
      state = states.band(row, 1);
      for (int i = 0; i < size; ++i) state[0][i] = gate(kOutput, i) * (2 * gate(kCell, i) - 1);
    }
  });
  return y;
}

}  // namespace octavo

#pragma once

#include <array>

#include "nn/transformer/linear.hpp"

namespace octavo {

/// A bidirectional LSTM whose states are together as wide as its inputs.
class Lstm {
 public:
  /// The weights are named as OnnxWeights names them.
  Lstm(const Weights& weights, int width, Arithmetic arithmetic);

  /// Each row's forward state, then its backward one.
  Matrix operator()(const Matrix& x) const;

 private:
  struct Direction {
    Linear from_input;
    Linear from_state;
  };

  Arithmetic arithmetic_;
  std::array<Direction, 2> directions_;
};

}  // namespace octavo

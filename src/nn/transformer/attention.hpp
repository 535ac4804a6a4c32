#pragma once

#include <span>
#include <vector>

#include "nn/architecture.hpp"
#include "nn/transformer/linear.hpp"

namespace octavo {

/// Multi-head self-attention, from its projections on. It is always exact.
class Attention {
 public:
  Attention() = default;
  Attention(int heads, Arithmetic arithmetic) : heads_(heads), arithmetic_(arithmetic.exact()) {}

  /// Adds DeBERTa's two scores for how far apart a query and a key are. `projected` is laid out as
  /// `operator()` takes it, with a row for each bucket.
  void add_distances(Distances distances, const Matrix& projected);

  /// `projected` has each token's query, key and value side by side, and the queries are already
  /// scaled. The result has a row for each token in `askers`, which ascend.
  Matrix operator()(const Matrix& projected, std::span<const int> askers) const;

 private:
  struct Head {
    int index;
    Matrix queries;  ///< The askers'.
    Matrix keys;
    Matrix values;
    Matrix output;
  };

  void attend(const Head& head, std::span<const int> askers, std::span<const int> buckets) const;

  int heads_ = 0;
  Arithmetic arithmetic_;
  Distances distances_;
  std::vector<Linear> bucket_keys_;  ///< For each head.
  std::vector<Linear> bucket_queries_;
};

}  // namespace octavo

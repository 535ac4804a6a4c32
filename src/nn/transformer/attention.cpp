#include "nn/transformer/attention.hpp"

#include <algorithm>
#include <cmath>

#include "octavo/call.hpp"

namespace octavo {
namespace {

/// Queries whose scores are in the cache at once.
constexpr int kBand = 48;

/// The bucket of each distance from 1 - `tokens` to `tokens` - 1. Far ones widen geometrically.
std::vector<int> buckets_of(Distances distances, int tokens) {
  const int near = distances.buckets / 2;
  const auto doublings = [&](int distance) {
    return std::log(static_cast<float>(distance) / static_cast<float>(near));
  };
  std::vector<int> buckets;
  for (int distance = 1 - tokens; distance < tokens; ++distance) {
    int size = std::abs(distance);
    if (size > near) {
      const float share = doublings(size) / doublings(distances.farthest);
      size = near + static_cast<int>(std::ceil(share * static_cast<float>(near - 1)));
    }
    buckets.push_back(std::clamp(distances.buckets + (distance < 0 ? -size : size), 0,
                                 2 * distances.buckets - 1));
  }
  return buckets;
}

}  // namespace

void Attention::add_distances(Distances distances, const Matrix& projected) {
  distances_ = distances;
  const int width = projected.columns() / 3;
  const int size = width / heads_;
  for (int first = 0; first < width; first += size) {
    bucket_queries_.push_back({projected.strip(first, size), {}, arithmetic_});
    bucket_keys_.push_back({projected.strip(width + first, size), {}, arithmetic_});
  }
}

Matrix Attention::operator()(const Matrix& projected, std::span<const int> askers) const {
  const int width = projected.columns() / 3;
  const int size = width / heads_;
  const bool everyone = std::ssize(askers) == projected.rows();
  const Matrix queries = everyone ? projected : projected.strip(0, width).picked(askers);
  const std::vector<int> buckets =
      bucket_keys_.empty() ? std::vector<int>() : buckets_of(distances_, projected.rows());
  Matrix output(queries.rows(), width);
  parallel_for(heads_, [&](std::size_t index) {
    const int first = static_cast<int>(index) * size;
    attend(
        {static_cast<int>(index), queries.strip(first, size), projected.strip(width + first, size),
         projected.strip(2 * width + first, size), output.strip(first, size)},
        askers, buckets);
  });
  return output;
}

void Attention::attend(const Head& head, std::span<const int> askers,
                       std::span<const int> buckets) const {
  const int tokens = head.keys.rows();
  const Linear keys(head.keys, {}, arithmetic_);
  const Linear values(head.values.transposed(), {}, arithmetic_);

  // Each band of tokens is scored only for the buckets that some pair with it falls in.
  const auto bucket = [&](int query, int key) { return buckets[query - key + tokens - 1]; };
  const Matrix by_key(buckets.empty() ? 0 : tokens, 2 * distances_.buckets);
  const Matrix by_query(kBand, by_key.columns());
  for (int first = 0; first < by_key.rows(); first += kBand) {
    const Matrix band = head.keys.band(first, kBand);
    bucket_queries_[head.index].apply_between(bucket(0, first + band.rows() - 1),
                                              bucket(tokens - 1, first) + 1, band,
                                              by_key.band(first, kBand));
  }

  const Matrix all_scores(kBand, tokens);
  std::vector<float> factors;
  for (int first = 0; first < head.queries.rows(); first += kBand) {
    const Matrix queries = head.queries.band(first, kBand);
    const std::span<const int> places = askers.subspan(first, queries.rows());
    const Matrix scores = all_scores.band(0, queries.rows());
    keys.apply(queries, scores);
    if (!buckets.empty()) {
      bucket_keys_[head.index].apply_between(bucket(places.front(), tokens - 1),
                                             bucket(places.back(), 0) + 1, queries, by_query);
    }
    factors.clear();
    for (int i = 0; i < scores.rows(); ++i) {
      const std::span<float> row = scores[i];
      for (int key = 0; key < by_key.rows(); ++key) {
        const int at = bucket(places[i], key);
        row[key] += by_query[i][at] + by_key[key][at];
      }
      factors.push_back(1 / arithmetic_.kernels->tokens.exponentiate(row.data(), tokens));
    }
    values.apply(scores, head.output.band(first, kBand), factors);
  }
}

}  // namespace octavo

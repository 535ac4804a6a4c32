#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "geometry/point.hpp"
#include "octavo/schema.hpp"

namespace octavo {

/// Finds the boxes near a place in logarithmic time, so that no stage compares every pair.
class BoxIndex {
 public:
  explicit BoxIndex(std::span<const Box> boxes);

  /// The positions in the list, rising, of the boxes whose upright bounds meet `region`.
  std::vector<std::size_t> meeting(const Bounds& region) const;

 private:
  /// A k-d tree, laid out in place: the middle of each stretch is the root of that stretch.
  struct Node {
    Bounds own;
    Bounds subtree;
    std::size_t position = 0;
  };

  static void build(std::span<Node> nodes);
  static void search(std::span<const Node> nodes, const Bounds& region,
                     std::vector<std::size_t>& found);

  std::vector<Node> nodes_;
};

}  // namespace octavo

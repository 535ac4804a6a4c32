#include "geometry/box_index.hpp"

#include "geometry/box.hpp"

namespace octavo {

BoxIndex::BoxIndex(std::span<const Box> boxes) {
  nodes_.reserve(boxes.size());
  for (const Box& box : boxes) nodes_.push_back({.own = bounds_of(box), .position = nodes_.size()});
  build(nodes_);
}

std::vector<std::size_t> BoxIndex::meeting(const Bounds& region) const {
  std::vector<std::size_t> found;
  search(nodes_, region, found);
  std::ranges::sort(found);
  return found;
}

void BoxIndex::build(std::span<Node> nodes) {
  if (nodes.empty()) return;
  Bounds all = nodes[0].own;
  double widths = 0;
  double heights = 0;
  for (const Node& node : nodes) {
    all = all.united(node.own);
    widths += node.own.width();
    heights += node.own.height();
  }
  // Cut across the axis along which more boxes fit: page-wide lines cannot be told apart by x.
  const bool by_x = all.width() * heights > all.height() * widths;
  const std::size_t middle = nodes.size() / 2;
  std::ranges::nth_element(nodes, nodes.begin() + std::ssize(nodes) / 2, {}, [&](const Node& node) {
    return by_x ? node.own.left + node.own.right : node.own.top + node.own.bottom;
  });
  nodes[middle].subtree = all;
  build(nodes.first(middle));
  build(nodes.subspan(middle + 1));
}

void BoxIndex::search(std::span<const Node> nodes, const Bounds& region,
                      std::vector<std::size_t>& found) {
  const std::size_t middle = nodes.size() / 2;
  if (nodes.empty() || !nodes[middle].subtree.meets(region)) return;
  if (nodes[middle].own.meets(region)) found.push_back(nodes[middle].position);
  search(nodes.first(middle), region, found);
  search(nodes.subspan(middle + 1), region, found);
}

}  // namespace octavo

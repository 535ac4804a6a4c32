#include "vision/region_order.hpp"

#include <algorithm>
#include <utility>

namespace octavo {
namespace {

using Group = std::vector<Detection>;
using Edge = double Bounds::*;

/// A little less than the region, since neighbours may overlap.
Bounds core_of(const Detection& region) {
  return bounds_of(region.rect.corners())
      .padded(-0.05 * std::min(region.rect.width, region.rect.height));
}

/// The parts between the blank strips that cross `group`.
std::vector<Group> cut(Group group, Edge start, Edge end) {
  std::ranges::stable_sort(group, {}, [&](const Detection& one) { return core_of(one).*start; });
  std::vector<Group> parts;
  double reach = 0;
  for (const Detection& region : group) {
    const Bounds core = core_of(region);
    if (parts.empty() || core.*start > reach) {
      parts.emplace_back();
      reach = core.*end;
    }
    parts.back().push_back(region);
    reach = std::max(reach, core.*end);
  }
  return parts;
}

std::vector<Group> columns_of(Group group) {
  return cut(std::move(group), &Bounds::left, &Bounds::right);
}

/// Bands from the top. Those that go on in the same columns are one, or two columns whose
/// paragraphs happen to end level would be read across.
std::vector<Group> sections_of(Group group) {
  std::vector<Group> sections;
  for (Group& band : cut(std::move(group), &Bounds::top, &Bounds::bottom)) {
    if (!sections.empty()) {
      Group both = sections.back();
      both.insert(both.end(), band.begin(), band.end());
      const std::size_t columns = columns_of(both).size();
      if (columns > 1 &&
          columns <= std::max(columns_of(sections.back()).size(), columns_of(band).size())) {
        sections.back() = std::move(both);
        continue;
      }
    }
    sections.push_back(std::move(band));
  }
  return sections;
}

}  // namespace

std::vector<Detection> in_reading_order(std::vector<Detection> regions) {
  Group ordered;
  for (const Group& section : sections_of(std::move(regions))) {
    const std::vector<Group> columns = columns_of(section);
    for (const Group& column : columns) {
      const Group part = columns.size() == 1 ? section : in_reading_order(column);
      ordered.insert(ordered.end(), part.begin(), part.end());
    }
  }
  return ordered;
}

}  // namespace octavo

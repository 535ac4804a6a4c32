/// For looking at a source's first row before a run starts.
#pragma once

#include <optional>
#include <utility>

#include "octavo/pipeline.hpp"

namespace octavo {

inline Columns columns_of(const Row& row) {
  Columns columns;
  for (const auto& [name, value] : row) columns.push_back({name, value.kind()});
  return columns;
}

/// Puts back what was taken from `rest`. If that was its end, `rest` is not asked again.
inline RowSource starting_with(std::optional<Row> first, RowSource rest) {
  if (!first) return [] { return std::optional<Row>(); };
  return [first = std::move(first), rest = std::move(rest)]() mutable {
    return first ? std::exchange(first, std::nullopt) : rest();
  };
}

}  // namespace octavo

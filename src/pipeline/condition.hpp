#pragma once

#include <functional>
#include <string>
#include <vector>

#include "octavo/row.hpp"

namespace octavo {

/// A stage's `when`, in ScaleDP-TS's notation. See docs/pipelines.md.
class Condition {
 public:
  /// Null always holds. Throws Error if `description` is malformed.
  explicit Condition(const Value& description);

  bool holds(const Row& row, const Row& vars) const { return !test_ || test_(row, vars); }
  /// The dotted paths that it reads.
  const std::vector<std::string>& paths() const { return paths_; }
  /// The variables of the run that it reads.
  const std::vector<std::string>& vars() const { return vars_; }

 private:
  using Test = std::function<bool(const Row& row, const Row& vars)>;

  Test parse(const Value& description);
  Test parse_group(bool all, const Value& members);
  Test parse_leaf(const Row& leaf);

  std::vector<std::string> paths_;
  std::vector<std::string> vars_;
  Test test_;
};

}  // namespace octavo

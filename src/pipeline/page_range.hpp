#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace octavo {

/// Pages as people write them, counted from 1: "1-3,7,10-". Empty text means every page.
class PageRange {
 public:
  /// Throws Error for anything else.
  explicit PageRange(std::string_view text);

  /// `page` counts from 0.
  bool contains(int page) const;

 private:
  std::vector<std::pair<int, int>> spans_;
};

}  // namespace octavo

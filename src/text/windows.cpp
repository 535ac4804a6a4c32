#include "text/windows.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace octavo {

std::vector<Window> cut_windows(std::span<const int> costs, const WindowRules& rules) {
  std::vector<std::int64_t> before(costs.size() + 1);
  std::inclusive_scan(costs.begin(), costs.end(), before.begin() + 1, std::plus<>(), before[0]);
  const auto first_from = [&](std::int64_t cost) -> std::size_t {
    return std::ranges::lower_bound(before, cost) - before.begin();
  };
  const std::int64_t stride = std::max(1, rules.budget - rules.overlap);
  std::vector<Window> windows;
  for (std::size_t begin = 0, end = 0; end < costs.size();) {
    const std::int64_t rest = before.back() - before[begin] - rules.overlap;
    const std::int64_t count = std::max<std::int64_t>(1, (rest + stride - 1) / stride);
    const std::size_t even = first_from(before[begin] + rest / count + rules.overlap);
    const std::size_t most = first_from(before[begin] + rules.budget + 1) - 1;
    const std::size_t least = std::max(end, begin + 2 * rules.shared_words) + 1;
    end = std::min(std::max(std::min(even, most), least), costs.size());
    windows.push_back({begin, end});
    if (end == costs.size()) break;
    // The next window needs room for one new word at least.
    const std::size_t shared =
        first_from(std::max(before[end] - rules.overlap, before[end + 1] - rules.budget));
    begin = std::max(begin + 1, std::min(shared, end - rules.shared_words));
  }
  return windows;
}

}  // namespace octavo

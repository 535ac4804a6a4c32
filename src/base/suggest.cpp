#include "base/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace octavo {
namespace {

/// Levenshtein distance, blind to ASCII case.
std::size_t distance(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  std::vector<std::size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(costs[j], std::min({replace, costs[j] + 1, costs[j - 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

std::string suggest(std::string_view wrong, const std::vector<std::string>& names) {
  if (names.empty()) return "There are none.";
  const auto from_wrong = [&](const std::string& name) { return distance(wrong, name); };
  const std::string& nearest = *std::ranges::min_element(names, {}, from_wrong);
  if (2 * from_wrong(nearest) <= std::max(wrong.size(), nearest.size())) {
    return fmt::format("Did you mean \"{}\"?", nearest);
  }
  return fmt::format("Choose from: {}.", fmt::join(names, ", "));
}

}  // namespace octavo

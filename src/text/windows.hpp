/// Cuts a long text into overlapping runs of words that a model can take at once.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace octavo {

/// The words [begin, end).
struct Window {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const Window&) const = default;
};

struct WindowRules {
  int budget = 0;   ///< The most that a window may cost, unless it must to get past `shared_words`.
  int overlap = 0;  ///< The most that the words shared with the next may cost, with that proviso.
  std::size_t shared_words = 0;  ///< The fewest words that it shares with the next.
};

/// Covers words of the given `costs` with few windows, of about equal cost. Each starts and ends
/// after the one before it.
std::vector<Window> cut_windows(std::span<const int> costs, const WindowRules& rules);

}  // namespace octavo

#include "text/spans.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace octavo {

std::vector<ScoredSpan> choose_spans(std::span<const Window> windows,
                                     std::span<const std::vector<ScoredSpan>> found) {
  std::vector<ScoredSpan> candidates;
  // For each label, the best span that this window cuts off.
  std::map<std::size_t, ScoredSpan> cut;
  for (std::size_t w = 0; w < windows.size(); ++w) {
    const auto halves = std::exchange(cut, {});
    for (ScoredSpan span : found[w]) {
      if (w > 0 && span.begin == windows[w].begin) {
        if (span.end < windows[w - 1].end) continue;
        if (const auto half = halves.find(span.label); half != halves.end()) {
          span.begin = half->second.begin;
          span.score = std::max(span.score, half->second.score);
        }
      }
      if (w + 1 < windows.size() && span.end == windows[w].end) {
        if (span.begin > windows[w + 1].begin) continue;
        ScoredSpan& best = cut.try_emplace(span.label, span).first->second;
        if (span.score > best.score) best = span;
      }
      candidates.push_back(span);
    }
  }

  // Of two that score the same, the longer hides more.
  std::ranges::stable_sort(candidates, std::greater<>(), [](const ScoredSpan& span) {
    return std::tuple(span.score, span.end - span.begin);
  });
  std::map<std::size_t, ScoredSpan> by_end;
  for (const ScoredSpan& span : candidates) {
    const auto next = by_end.upper_bound(span.begin);
    if (next == by_end.end() || next->second.begin >= span.end) by_end.emplace(span.end, span);
  }
  std::vector<ScoredSpan> chosen;
  chosen.reserve(by_end.size());
  for (const auto& [end, span] : by_end) chosen.push_back(span);
  return chosen;
}

}  // namespace octavo

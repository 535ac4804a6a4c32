#include "text/windows.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "text/spans.hpp"

namespace octavo {
namespace {

using testing::ElementsAre;

TEST(Windows, AreFewAndEven) {
  const std::vector<int> costs(110, 1);
  EXPECT_THAT(cut_windows(costs, {110, 10}), ElementsAre(Window{0, 110}));
  EXPECT_THAT(cut_windows(costs, {100, 10}), ElementsAre(Window{0, 60}, Window{50, 110}));
}

TEST(Windows, CoverEveryWordWithinTheirRules) {
  std::mt19937 random(7);
  for (int round = 0; round < 2000; ++round) {
    const WindowRules rules{.budget = 1 + static_cast<int>(random() % 60),
                            .overlap = static_cast<int>(random() % 20),
                            .shared_words = round % 2 == 0 ? 0 : random() % 6};
    std::vector<int> costs(1 + random() % 80);
    const auto largest = 1 + random() % rules.budget;
    for (int& cost : costs) cost = 1 + static_cast<int>(random() % largest);
    const std::vector<Window> windows = cut_windows(costs, rules);
    ASSERT_EQ(windows.front().begin, 0);
    ASSERT_EQ(windows.back().end, costs.size());
    for (std::size_t w = 0; w < windows.size(); ++w) {
      const auto [begin, end] = windows[w];
      if (rules.shared_words == 0) {
        ASSERT_LE(std::accumulate(costs.data() + begin, costs.data() + end, 0), rules.budget);
      }
      if (w == 0) continue;
      ASSERT_GT(begin, windows[w - 1].begin);
      ASSERT_GT(end, windows[w - 1].end);
      ASSERT_LE(begin + rules.shared_words, windows[w - 1].end);
    }
  }
}

TEST(Spans, AFragmentGivesWayEvenIfItScoresHigher) {
  const std::vector<Window> windows{{0, 10}, {6, 16}};
  const std::vector<std::vector<ScoredSpan>> found{{{8, 10, 0, 0.9F}, {5, 7, 0, 0.6F}},
                                                   {{8, 11, 1, 0.6F}, {6, 7, 0, 0.9F}}};
  EXPECT_THAT(choose_spans(windows, found),
              ElementsAre(ScoredSpan{5, 7, 0, 0.6F}, ScoredSpan{8, 11, 1, 0.6F}));
}

TEST(Spans, OneThatNoWindowHoldsIsJoined) {
  const std::vector<Window> windows{{0, 10}, {6, 16}, {12, 22}};
  const std::vector<std::vector<ScoredSpan>> found{
      {{3, 10, 0, 0.9F}}, {{6, 16, 0, 0.6F}}, {{12, 18, 0, 0.7F}}};
  EXPECT_THAT(choose_spans(windows, found), ElementsAre(ScoredSpan{3, 18, 0, 0.9F}));
}

}  // namespace
}  // namespace octavo

#include "text/columns.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

namespace octavo {
namespace {

// Lengths are in heights of the text.
constexpr double kNarrowestGutter = 0.6;  // A word space is about 0.25.
constexpr double kShortestProse = 8;      // About 18 letters.
constexpr double kHeadingGap = 1.5;
/// A line of prose comes within this share of its own width of the gutter.
constexpr double kRaggedness = 0.3;
constexpr int kFewestLines = 3;
constexpr int kDeepest = 24;
constexpr double kFar = std::numeric_limits<double>::infinity();

using Block = std::vector<std::size_t>;

/// Runs that lie side by side, from left to right.
struct Band {
  Block runs;
  double top = 0;
  double bottom = 0;
};

/// A strip that is blank from band `first` to band `last`.
struct Gutter {
  double left = 0;
  double right = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  int prose_on_left = 0;
  int prose_on_right = 0;
};

/// A blank stretch of one band, and the runs at its ends.
struct Gap {
  double left = -kFar;
  double right = kFar;
  const Bounds* before = nullptr;
  const Bounds* after = nullptr;
};

bool is_long(const Bounds& run) { return run.width() >= kShortestProse * run.height(); }

bool is_prose(const Bounds* run, double distance) {
  return run != nullptr && is_long(*run) && distance <= kRaggedness * run->width();
}

class Splitter {
 public:
  Splitter(std::span<const Bounds> runs, bool right_to_left)
      : runs_(runs), right_to_left_(right_to_left) {}

  std::vector<Block> blocks;

  void split(Block block, int depth) {
    if (block.empty()) return;
    const double height = median_height(block);
    const std::vector<Band> bands = bands_of(block);
    const std::optional<Gutter> gutter =
        depth < kDeepest ? best_gutter(bands, height) : std::nullopt;
    if (!gutter) {
      blocks.push_back(std::move(block));
      return;
    }
    Block above;
    Block first;
    Block second;
    Block below;
    for (std::size_t band = 0; band < bands.size(); ++band) {
      for (const std::size_t run : bands[band].runs) {
        Block& column = (runs_[run].left < gutter->left) != right_to_left_ ? first : second;
        (band < gutter->first ? above : band > gutter->last ? below : column).push_back(run);
      }
    }
    for (Block* part : {&above, &first, &second, &below}) split(std::move(*part), depth + 1);
  }

 private:
  double median_height(Block block) const {
    const auto middle = block.begin() + std::ssize(block) / 2;
    std::ranges::nth_element(block, middle, {},
                             [&](std::size_t run) { return runs_[run].height(); });
    return runs_[*middle].height();
  }

  /// Only the middles of runs count, since the boxes of neighbouring lines may overlap.
  std::vector<Band> bands_of(Block block) const {
    const auto level = [&](std::size_t run, double share) {
      return runs_[run].top + share * runs_[run].height();
    };
    std::ranges::stable_sort(block, {}, [&](std::size_t run) { return level(run, 0.3); });
    std::vector<Band> bands;
    double reach = -kFar;
    for (const std::size_t run : block) {
      if (level(run, 0.3) > reach)
        bands.push_back({.top = runs_[run].top, .bottom = runs_[run].bottom});
      bands.back().runs.push_back(run);
      bands.back().bottom = std::max(bands.back().bottom, runs_[run].bottom);
      reach = std::max(reach, level(run, 0.7));
    }
    for (Band& band : bands) {
      std::ranges::stable_sort(band.runs, {}, [&](std::size_t run) { return runs_[run].left; });
    }
    return bands;
  }

  std::vector<Gap> gaps_of(const Band& band, double narrowest) const {
    std::vector<Gap> gaps;
    Gap open;
    for (const std::size_t index : band.runs) {
      const Bounds& run = runs_[index];
      if (run.left - open.left >= narrowest)
        gaps.push_back({open.left, run.left, open.before, &run});
      if (run.right > open.left) open = {.left = run.right, .before = &run};
    }
    gaps.push_back(open);
    return gaps;
  }

  /// Sweeps down the bands, narrowing each gutter until something crosses it.
  std::vector<Gutter> gutters_of(const std::vector<Band>& bands, double height) const {
    const double narrowest = kNarrowestGutter * height;
    std::vector<Gutter> open;  // Oldest first.
    std::vector<Gutter> found;
    const auto keep_if_prose = [&](const Gutter& gutter) {
      if (std::min(gutter.prose_on_left, gutter.prose_on_right) >= kFewestLines)
        found.push_back(gutter);
    };
    for (std::size_t band = 0; band < bands.size(); ++band) {
      const std::vector<Gap> gaps = gaps_of(bands[band], narrowest);
      std::vector<std::vector<Gutter>> within(gaps.size());
      open.push_back({.left = -kFar, .right = kFar, .first = band});
      for (const Gutter& gutter : open) {
        bool survives = false;
        auto gap = std::ranges::upper_bound(gaps, gutter.left, {}, &Gap::right);
        for (; gap != gaps.end() && gap->left < gutter.right; ++gap) {
          const Gutter next = narrowed(gutter, *gap, band);
          if (next.right - next.left < narrowest) continue;
          survives = true;
          add_unless_known(within[gap - gaps.begin()], next, height / 4);
        }
        if (!survives) keep_if_prose(gutter);
      }
      open.clear();
      for (const std::vector<Gutter>& some : within)
        open.insert(open.end(), some.begin(), some.end());
      std::ranges::stable_sort(open, {}, &Gutter::first);
    }
    std::ranges::for_each(open, keep_if_prose);
    return found;
  }

  static Gutter narrowed(Gutter gutter, const Gap& gap, std::size_t band) {
    gutter.left = std::max(gutter.left, gap.left);
    gutter.right = std::min(gutter.right, gap.right);
    gutter.last = band;
    gutter.prose_on_left += is_prose(gap.before, gutter.left - gap.left) ? 1 : 0;
    gutter.prose_on_right += is_prose(gap.after, gap.right - gutter.right) ? 1 : 0;
    return gutter;
  }

  /// An older gutter in much the same place stands for a younger one.
  static void add_unless_known(std::vector<Gutter>& gutters, const Gutter& gutter, double slack) {
    const auto covers = [&](const Gutter& older) {
      return older.left <= gutter.left + slack && older.right >= gutter.right - slack;
    };
    if (std::ranges::none_of(gutters, covers)) gutters.push_back(gutter);
  }

  /// A table may have two columns of long cells, but most of its cells are short.
  bool is_mostly_prose(const std::vector<Band>& bands, const Gutter& gutter) const {
    double left = 0;
    double right = 0;
    for (std::size_t band = gutter.first; band <= gutter.last; ++band) {
      for (const std::size_t run : bands[band].runs) {
        (runs_[run].left < gutter.left ? left : right) += is_long(runs_[run]) ? 1 : -0.5;
      }
    }
    return left > 0 && right > 0;
  }

  std::optional<Gutter> best_gutter(const std::vector<Band>& bands, double height) const {
    std::vector<Gutter> gutters = gutters_of(bands, height);
    std::ranges::stable_sort(gutters, std::greater(),
                             [](const Gutter& g) { return g.last - g.first; });
    const auto best =
        std::ranges::find_if(gutters, [&](const Gutter& g) { return is_mostly_prose(bands, g); });
    if (best == gutters.end()) return std::nullopt;
    // A running head or a page number stands apart, and belongs to neither column.
    const auto apart = [&](std::size_t band) {
      return bands[band + 1].top - bands[band].bottom > kHeadingGap * height;
    };
    if (apart(best->first)) ++best->first;
    if (apart(best->last - 1)) --best->last;
    return *best;
  }

  std::span<const Bounds> runs_;
  bool right_to_left_;
};

}  // namespace

std::vector<std::vector<std::size_t>> find_blocks(std::span<const Bounds> runs,
                                                  bool right_to_left) {
  Block all(runs.size());
  std::iota(all.begin(), all.end(), 0);
  Splitter splitter(runs, right_to_left);
  splitter.split(std::move(all), 0);
  return std::move(splitter.blocks);
}

}  // namespace octavo

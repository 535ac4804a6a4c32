#include "imaging/warp.hpp"

#include <gmock/gmock.h>

#include <random>

#include "imaging/resize.hpp"
#include "octavo/error.hpp"

namespace octavo {
namespace {

Pixmap noise(Size size, int channels) {
  std::mt19937 random(1);
  Pixmap pixels(size, channels);
  std::generate_n(pixels.row(0), pixels.stride() * size.height, [&] { return random() % 256; });
  return pixels;
}

double bilinear(const Pixmap& source, Point at, int channel) {
  const double x = std::clamp(at.x - 0.5, 0.0, source.width() - 1.0);
  const double y = std::clamp(at.y - 0.5, 0.0, source.height() - 1.0);
  double sum = 0;
  for (int j = static_cast<int>(y); j < std::min(y + 1, 1.0 * source.height()); ++j) {
    for (int i = static_cast<int>(x); i < std::min(x + 1, 1.0 * source.width()); ++i) {
      sum += source.row(j)[i * source.channels() + channel] * (1 - std::abs(i - x)) *
             (1 - std::abs(j - y));
    }
  }
  return sum;
}

TEST(Warp, MatchesTheObviousFormulaInsideAndOutsideTheSource) {
  for (const int channels : {1, 3}) {
    const Pixmap source = noise({37, 23}, channels).view(2, 1, {33, 21});
    for (const double angle : {0, 15, 90, 180, -131}) {
      for (const Size size : {Size{1, 1}, Size{31, 17}, Size{70, 40}}) {
        const Rect rect{{15.3, 9.1}, size.width * 1.3, size.height * 0.7, angle};
        const auto [crop, to_source] = straighten(source, rect.corners(), size);
        double worst = 0;
        for (int y = 0; y < size.height; ++y) {
          for (int i = 0; i < size.width * channels; ++i) {
            const int x = i / channels;
            const double expected =
                bilinear(source, to_source(Point{x + 0.5, y + 0.5}), i % channels);
            worst = std::max(worst, std::abs(crop.row(y)[i] - expected));
          }
        }
        EXPECT_LT(worst, 1.5) << angle;
      }
    }
  }
}

TEST(Warp, QuarterTurnsAreExact) {
  const Pixmap source = noise({12, 8}, 3);
  const Pixmap crop = straighten(source, {{6, 4}, 8, 12, 90}).pixels;
  const Pixmap expected = turned(source, -1).clone();
  ASSERT_EQ(crop.size(), expected.size());
  EXPECT_TRUE(std::equal(crop.row(0), crop.row(12), expected.row(0)));
}

TEST(Warp, ShrinkingStepsOverNoThinLine) {
  Pixmap source({40, 40}, 1, 255);
  std::fill_n(source.row(20), 40, 0);
  const Pixmap small = warp(source, Affine::scaling(5, 5), {8, 8});
  EXPECT_EQ(small.row(4)[3], 204);
}

TEST(Warp, RefusesAbsurdRegions) {
  const Pixmap source({4, 4}, 1, 0);
  EXPECT_THROW(straighten(source, {{0, 0}, 1e9, 1e9, 0}), Error);
  EXPECT_THROW(straighten(source, {{0, 0}, 4, 4, std::nan("")}), Error);
}

}  // namespace
}  // namespace octavo

#include "imaging/resize.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "support/pdfs.hpp"

namespace octavo {
namespace {

using test::difference;
using test::noise;

/// How much source position `from` counts towards position `to`.
double weight(int from, int sources, int to, int targets) {
  const double step = 1.0 * sources / targets;
  if (step >= 1) {
    return std::max(0.0, std::min(from + 1.0, (to + 1) * step) - std::max(1.0 * from, to * step)) /
           step;
  }
  const double centre = std::clamp((to + 0.5) * step - 0.5, 0.0, sources - 1.0);
  return std::max(0.0, 1 - std::abs(centre - from));
}

Pixmap reference_resize(const Pixmap& source, Size size) {
  const int channels = source.channels();
  Pixmap result(size, channels);
  for (int y = 0; y < size.height; ++y) {
    for (int i = 0; i < size.width * channels; ++i) {
      double sum = 0;
      for (int v = 0; v < source.height(); ++v) {
        const double down = weight(v, source.height(), y, size.height);
        for (int u = 0; down > 0 && u < source.width(); ++u) {
          sum += down * weight(u, source.width(), i / channels, size.width) *
                 source.row(v)[u * channels + i % channels];
        }
      }
      result.row(y)[i] = std::lround(sum);
    }
  }
  return result;
}

TEST(Resize, MatchesTheReferenceOnViewsOfAnySize) {
  std::mt19937 random(7);
  const auto side = [&] { return static_cast<int>(1 + random() % 30); };
  for (int round = 0; round < 100; ++round) {
    const Pixmap source =
        noise({40, 40}, round % 2 == 0 ? 1 : 3, round).view(3, 5, {side(), side()});
    const Size size{side(), side()};
    ASSERT_LE(difference(resize(source, size), reference_resize(source, size)), 1) << round;
  }
}

TEST(Resize, KeepsWhiteAndBlackAtAnyFactor) {
  for (const std::uint8_t level : {0, 255}) {
    for (const Size size : {Size{1, 1}, {3, 2}, {63, 31}, {2100, 7}}) {
      EXPECT_EQ(difference(resize(Pixmap({2000, 990}, 1, level), size), Pixmap(size, 1, level)), 0);
    }
  }
}

TEST(Resize, ConvertsChannels) {
  Pixmap red({1, 1}, 3, 0);
  *red.row(0) = 255;
  EXPECT_EQ(*with_channels(red, Channels::grey).row(0), 76);
  const Pixmap grey = noise({9, 4}, 1);
  EXPECT_EQ(difference(with_channels(with_channels(grey, Channels::rgb), Channels::grey), grey), 0);
}

TEST(Orientation, FollowsExif) {
  Pixmap stored({3, 2}, 1);
  std::copy_n("abcdef", 6, stored.row(0));
  const auto letters = [](const Pixmap& p) { return std::string(p.row(0), p.row(p.height())); };
  const std::array shown{"abcdef", "cbafed", "fedcba", "defabc",
                         "adbecf", "daebfc", "fcebda", "cfbead"};
  for (int tag = 1; tag <= 8; ++tag) {
    EXPECT_EQ(letters(oriented(stored, Orientation::from_exif(tag))), shown[tag - 1]) << tag;
  }
  EXPECT_EQ(letters(turned(stored, 1)), "daebfc");
  EXPECT_EQ(letters(turned(stored, -1)), "cfbead");
  EXPECT_EQ(letters(mirrored(stored)), "cbafed");
}

}  // namespace
}  // namespace octavo

#include "ocr/line_ink.hpp"

#include <gmock/gmock.h>

namespace octavo {
namespace {

struct Ink : testing::Test {
  void bar(int left, int top, int right, int bottom) {
    for (int y = top; y < bottom; ++y) std::fill(crop.row(y) + left, crop.row(y) + right, 20);
  }

  Pixmap crop{{100, 60}, 1, 240};
};

TEST_F(Ink, OtherLinesTailsGoButAccentsAndJoinedLettersStay) {
  bar(10, 22, 14, 45);  // A letter,
  bar(10, 0, 14, 14);   // under a tail from above.
  bar(30, 22, 34, 45);  // A letter,
  bar(30, 5, 34, 14);   // under its accent, which just overruns the line.
  bar(50, 0, 54, 45);   // A letter that touches the line above.
  bar(70, 50, 74, 60);  // A stem from below.
  const Pixmap line = without_neighbours(crop, 6);
  ASSERT_EQ(line.size(), (Size{100, 48}));
  EXPECT_EQ(line.row(4)[12], 240);
  EXPECT_EQ(line.row(30)[12], 20);
  EXPECT_EQ(line.row(4)[32], 20);
  EXPECT_EQ(line.row(4)[52], 20);
  EXPECT_EQ(line.row(46)[72], 240);
}

TEST_F(Ink, AnUnderlineDoesNotJoinWords) {
  for (const int left : {10, 18, 50, 58}) bar(left, 20, left + 4, 42);
  bar(0, 40, 100, 43);
  const LineInk ink(crop);
  EXPECT_EQ(ink.strokes(), 4);
  EXPECT_EQ(ink.widest_gap(12, 60).begin, 22);
  EXPECT_EQ(ink.widest_gap(12, 60).end, 50);
}

}  // namespace
}  // namespace octavo

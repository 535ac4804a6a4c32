#include "text/page_order.hpp"

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "geometry/box.hpp"

namespace octavo {
namespace {

/// Letters are 10 wide and 20 high.
Words run_at(int x, int y, const std::string& text) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; stream >> word; x += words.back().width + 6) {
    words.push_back({word, 1, x, y, 10 * static_cast<int>(word.size()), 20});
  }
  return words;
}

std::string text_of(std::vector<Words> runs) {
  return document_of_lines(lines_in_order(std::move(runs))).text;
}

TEST(PageOrder, ReadsColumnsInTurnAtAnyAngleFromAnyOrder) {
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    std::vector<Words> runs;
    std::string expected;
    const auto add = [&](int x, int y, const std::string& text) {
      runs.push_back(run_at(x, y, text));
      expected += (expected.empty() ? "" : "\n") + text;
    };
    const int columns = 2 + round % 2;
    int top = 0;
    for (int section = 0; section < 2; ++section) {
      add(30, top,
          "A heading that runs across every one of the columns of this page, and so parts them");
      for (int column = 0; column < columns; ++column) {
        const int offset = static_cast<int>(random() % 8);
        for (int line = 0, lines = 5 + static_cast<int>(random() % 5); line < lines; ++line) {
          const std::string tail = line == 3 ? "." : " with prose" + std::string(random() % 3, 's');
          add(290 * column, top + 40 + offset + 26 * line,
              "Column" + std::to_string(column) + " line" + std::to_string(line) + tail);
        }
      }
      top += 320;
    }
    std::ranges::shuffle(runs, random);
    const double angle = 90 * (round % 4) + static_cast<double>(random() % 13) - 6;
    for (Words& run : runs) {
      for (Box& word : run) word = transformed(word, Affine::rotation(angle));
    }
    EXPECT_EQ(text_of(runs), expected) << "round " << round;
  }
}

TEST(PageOrder, CutsALineThatWasReadAcrossAGutter) {
  std::vector<Words> runs;
  for (const int y : {0, 26, 52}) {
    runs.push_back(run_at(0, y, "the left column of it"));
    std::ranges::copy(run_at(220, y, "the right column here"), std::back_inserter(runs.back()));
  }
  EXPECT_THAT(text_of(runs), testing::StartsWith("the left column of it\nthe left column"));
}

TEST(PageOrder, ATableKeepsItsRows) {
  std::vector<Words> runs;
  std::string expected;
  for (int row = 0; row < 8; ++row) {
    int x = 0;
    for (const char* cell :
         {"7", "A rather long description", "A rather long address too", "1.50", "EUR", "2"}) {
      runs.push_back(run_at(x, 26 * row, cell));
      expected += (x == 0 ? (row == 0 ? "" : "\n") : " ") + std::string(cell);
      x += 270;
    }
  }
  EXPECT_EQ(text_of(runs), expected);
}

TEST(PageOrder, RightToLeftComesInLogicalOrder) {
  EXPECT_EQ(text_of({run_at(0, 0, "ה 12 New York ג ב א")}), "א ב ג New York 12 ה");
  EXPECT_EQ(text_of({run_at(0, 0, "He said ב א to her")}), "He said א ב to her");
}

TEST(PageOrder, TextAtAnotherAngleComesLast) {
  EXPECT_EQ(text_of({{{"stamp", 1, 0, 0, 50, 20, 90}},
                     run_at(100, 0, "first line"),
                     run_at(100, 30, "second line")}),
            "first line\nsecond line\nstamp");
}

}  // namespace
}  // namespace octavo

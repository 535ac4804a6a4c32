#include "text/layout.hpp"

#include <gmock/gmock.h>

#include <random>

#include "geometry/box.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

List golden(std::string_view name) {
  static const Value file = test::read_json("tests/goldens/formatted_text.json");
  return file[name].get<List>();
}

TEST(LayoutGoldens, TypicalSize) {
  for (const Value& c : golden("get_size")) {
    std::vector<int> sizes;
    for (const Value& item : c["items"].get<List>())
      sizes.push_back(static_cast<int>(item.number()));
    EXPECT_EQ(typical_size(sizes), c["expected"].number()) << to_json(c);
  }
}

TEST(LayoutGoldens, Clusters) {
  for (const Value& c : golden("cluster")) {
    if (c["maxgap"].number() < 0) continue;  // No tolerance is negative.
    std::vector<Box> boxes;
    for (const Value& item : c["items"].get<List>())
      boxes.push_back({.y = static_cast<int>(item.number())});
    List groups;
    for (const Line& line : find_lines(boxes, std::max(0.5, c["maxgap"].number()))) {
      List tops;
      for (const Placed& box : line) tops.emplace_back(boxes[box.index].y);
      groups.emplace_back(tops);
    }
    EXPECT_EQ(to_json(groups), to_json(c["expected"]));
  }
}

/// Checks one golden, and returns whether the automatic tolerance departs from it.
bool departs(const std::vector<Box>& boxes, const Value& c) {
  const double given = c["line_tolerance"].number();
  const Document ours = formatted_document(boxes, given);
  EXPECT_TRUE(std::ranges::is_permutation(ours.bboxes, boxes));
  if (!c["raises"].is_null()) return false;  // ScaleDP divides by zero.
  const std::string expected = c["expected"].get<std::string>();
  EXPECT_EQ(formatted_document(boxes, given != 0 ? given : typical_height(boxes) / 3.0).text,
            expected);
  return ours.text != expected;
}

TEST(LayoutGoldens, FormattedTextDepartsOnlyWhereScaleDpBreaksALine) {
  std::vector<std::string> departures;
  const auto check = [&](const Value& page, const Value& c) {
    if (departs(test::golden_boxes(page["boxes"]), c))
      departures.push_back(page["kind"].get<std::string>());
  };
  for (const Value& c : golden("synthetic")) {
    if (c["kind"].get<std::string>() != "rotated") check(c, c);  // ScaleDP ignores angles.
  }
  for (const Value& page : golden("tesseract_pages")) {
    for (const Value& c : page["results"].get<List>()) check(page, c);
  }
  EXPECT_THAT(departures, testing::ElementsAre("non_ascii", "skewed", "accented"));
}

/// Lines of words named by their place, on a page that is then turned about its corner.
std::vector<Box> page_of(int lines, int words, double angle, bool boxes_turn) {
  std::vector<Box> boxes;
  for (int line = 0; line < lines; ++line) {
    for (int word = 0; word < words; ++word) {
      const Point centre = Affine::rotation(angle)(Point{100.0 + 90 * word, 100.0 + 30 * line});
      boxes.push_back(box_from_rect({centre, 80, 20, boxes_turn ? angle : 0}));
      boxes.back().text = std::to_string(line) + "." + std::to_string(word);
    }
  }
  return boxes;
}

std::vector<Box> shuffled(std::vector<Box> boxes) {
  std::ranges::shuffle(boxes, std::mt19937(1));
  return boxes;
}

TEST(Layout, ReadsASkewedPageLineByLine) {
  for (const double angle : {-3.0, -1.0, 0.0, 0.7, 1.5, 3.0}) {
    const std::vector<Box> boxes = page_of(30, 20, angle, false);
    EXPECT_TRUE(formatted_document(shuffled(boxes)).bboxes == boxes) << angle;
  }
}

TEST(Layout, ReadsATurnedPageInItsOwnDirection) {
  for (const double angle : {15, 90, 180, -90}) {
    const std::vector<Box> boxes = page_of(5, 4, angle, true);
    EXPECT_EQ(formatted_document(shuffled(boxes)).bboxes, boxes);
  }
}

TEST(Layout, KeepsAWordWithAHigherTopInItsLine) {
  const std::vector<Box> boxes{
      {"14", 1, 0, 18, 40, 27}, {"Quayside", 1, 55, 0, 170, 55}, {"Walk", 1, 240, 18, 90, 27}};
  EXPECT_EQ(formatted_document(boxes).text, " 14 Quayside Walk");
}

TEST(Layout, TakesTwentyThousandBoxes) {
  const std::vector<Box> boxes = page_of(200, 100, 0.5, false);
  EXPECT_TRUE(formatted_document(shuffled(boxes)).bboxes == boxes);
}

TEST(Layout, AFarAwayBoxCostsLittle) {
  constexpr int kFar = 2'000'000'000;
  EXPECT_LT(formatted_document({{"a", 1, -kFar, 0, 1, 1}, {"b", 1, kFar, kFar, 1, 1}}).text.size(),
            5000);
}

}  // namespace
}  // namespace octavo

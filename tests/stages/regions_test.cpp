#include <gmock/gmock.h>

#include "geometry/box.hpp"
#include "nn/graph_writer.hpp"
#include "octavo/pipeline.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "support/pages.hpp"

namespace octavo {
namespace {

using testing::HasSubstr;

Document recognize(const Row& row, const Row& options = {}) {
  const Pipeline pipeline{Stage("TesseractRecognizer", options, Dialect::typescript)};
  return pipeline.transform({row}).at(0).get<Document>("text");
}

/// Lines at five angles, with boxes that, like a detector's, do not say which way they read.
struct Compass : testing::Test {
  Compass() {
    for (const Box& line : lines) shapes.push_back(box_from_polygon(corners(line)));
  }

  test::Page page{{900, 600}};
  std::vector<Box> lines{page.write("Level as usual", {450, 60}, 0),
                         page.write("Sloping gently down", {450, 200}, 15),
                         page.write("Down the margin", {830, 300}, 90),
                         page.write("Standing on its head", {450, 520}, 180),
                         page.write("Climbing the spine", {70, 300}, -90)};
  std::vector<Box> shapes;
  std::string text =
      "Level as usual Sloping gently down Down the margin Standing on its head Climbing the spine";
};

TEST_F(Compass, EveryWordIsReadWithABoxOnItsInk) {
  for (const double scale : {1.0, 1.5}) {
    const Document document = recognize(page.row(shapes), {{"scaleFactor", scale}});
    EXPECT_EQ(document.text, text);
    EXPECT_EQ(test::ink_outside(page.pixels(), document.bboxes, 1), 0);
    for (const Box& word : document.bboxes) EXPECT_LT(word.height, 40);
  }
}

TEST_F(Compass, RegionsSayWhichWayTheyRead) {
  const Document document = recognize(page.row(shapes), {{"boxLevel", "region"}});
  ASSERT_EQ(document.bboxes.size(), lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    EXPECT_EQ(document.bboxes[i].text, lines[i].text);
    EXPECT_NEAR(document.bboxes[i].angle, lines[i].angle, 1e-6);
    EXPECT_NEAR(document.bboxes[i].width, lines[i].width + 0.6 * lines[i].height, 1);
  }
}

TEST_F(Compass, UprightBoundsAroundAVerticalLineWillDo) {
  const std::vector<Box> bounds{box_from_bounds(bounds_of(lines[2])),
                                box_from_bounds(bounds_of(lines[4]))};
  EXPECT_EQ(recognize(page.row(bounds)).text, "Down the margin Climbing the spine");
}

TEST_F(Compass, OptionsChooseTheLines) {
  EXPECT_EQ("Level as usual " + recognize(page.row(shapes), {{"onlyRotated", true}}).text, text);
  EXPECT_THAT(recognize(page.row(shapes), {{"detectLineOrientation", false}}).text,
              Not(HasSubstr("head")));
}

TEST_F(Compass, LineOrientationDetectorTurnsInvertedLinesInPlace) {
  const Pipeline pipeline{Stage("LineOrientationDetector", {{"onlyRotated", false}})};
  const Row row = pipeline.transform({page.row(shapes)}).at(0);
  EXPECT_EQ(to_json(row["orientations"]),
            R"(["0_degree","0_degree","0_degree","180_degree","180_degree"])");
  const Row options{{"inputCols", List{"oriented", "boxes"}}, {"detectLineOrientation", false}};
  EXPECT_EQ(recognize(row, options).text, text);

  const Row level =
      Pipeline{Stage("LineOrientationDetector", {})}.transform({page.row({shapes[3]})}).at(0);
  EXPECT_EQ(level.get<Image>("oriented").data, level.get<Image>("image").data);
}

TEST(Regions, ANestedRegionIsReadOnce) {
  test::Page page({500, 100});
  const Box line = page.write("Total amount", {250, 50});
  Box part = line;
  part.width = 86;
  EXPECT_EQ(recognize(page.row({part, line, line})).text, "Total amount");
  EXPECT_EQ(recognize(page.row({line, line}), {{"dropNested", false}}).text,
            "Total amount Total amount");
}

TEST(Regions, EndsGrowOverCutLettersButNotOverANeighbour) {
  test::Page page({500, 100});
  Box left = page.write("Harbour", {120, 50});
  const Box right = page.write("Market", {252, 50});
  left.x += 14;
  left.width -= 14;
  const Row options{{"boxLevel", "region"}, {"endPadding", 1}, {"padding", 0}};
  const Document document = recognize(page.row({left, right}), options);
  EXPECT_EQ(document.text, "Harbour Market");
  EXPECT_EQ(bounds_of(document.bboxes.at(0)).right, right.x);
}

TEST(Regions, ANarrowWordStaysUpright) {
  test::Page page({200, 100});
  const Box one = page.write("7", {100, 50}, 0, 48);
  const Box shape = box_from_rect({rect_of(one).centre, 56, 30, 90});
  const Document document = recognize(page.row({shape}));
  EXPECT_EQ(document.text, "7");
  EXPECT_EQ(document.bboxes.at(0).angle, 0);
}

TEST(Regions, AShortLineFollowsItsPage) {
  for (const double angle : {0, 180}) {
    test::Page page({500, 200});
    const std::vector<Box> lines{page.write("The number of the locker", {250, 50}, angle),
                                 page.write("9869", {250, 140}, angle)};
    const std::vector shapes{box_from_polygon(corners(lines[0])),
                             box_from_polygon(corners(lines[1]))};
    EXPECT_EQ(recognize(page.row(shapes)).text, "The number of the locker 9869");
  }
}

TEST(Regions, TheLinesAboveAndBelowStayOutOfAGenerousBox) {
  test::Page page({500, 160});
  page.write("gypsy jugs gypsy jugs gypsy jugs", {250, 44});
  const Box line = page.write("Total due", {250, 80});
  page.write("Bill the third hill Bill the third", {250, 116});
  EXPECT_EQ(recognize(page.row({padded(line, 10)})).text, "Total due");
}

TEST(Regions, ARegionOfSeveralLinesLosesNone) {
  for (const int count : {2, 3}) {
    test::Page page({500, 200});
    std::string text;
    for (int line = 0; line < count; ++line) {
      text += (line == 0 ? "" : " ") +
              page.write("Paid on day " + std::to_string(line + 11), {250, 50.0 + 44 * line}).text;
    }
    EXPECT_EQ(recognize(page.row({{"", 1, 100, 28, 300, 44 * count}})).text, text);
  }
}

TEST(Regions, AccentsAreNotTakenForAnotherLine) {
  test::Page page({500, 100});
  const Box line = page.write("École aux Étangs", {250, 50});
  EXPECT_EQ(recognize(page.row({line}), {{"lang", List{"fr"}}}).text, line.text);
}

TEST(Regions, AnOrientationModelDecidesIfOneIsGiven) {
  // This one calls a line inverted if its left half is the lighter.
  GraphWriter graph;
  const auto input = graph.input("x", Element::float32, {1, 3, 80, 160});
  const auto halves = graph.node("Reshape", {input, graph.integers({1, 240, 2, 80})});
  const auto light =
      graph.node("ReduceMean", {halves},
                 {{"axes", std::vector<std::int64_t>{1, 3}}, {"keepdims", std::int64_t{0}}});
  graph.output(graph.node("Neg", {light}), Element::float32);
  const test::TempFolder folder;
  const std::string model = folder.write("model.onnx", std::move(graph).finish().onnx);

  test::Page page({600, 200});
  page.write("Upright", {200, 50});
  page.write("Inverted", {400, 140}, 180);
  const Row row = page.row({{"", 1, 110, 30, 380, 40}, {"", 1, 110, 120, 380, 40}});
  EXPECT_EQ(recognize(row, {{"oriModel", model}}).text, "Upright Inverted");
  const Pipeline detector{
      Stage("LineOrientationDetector", {{"model", model}, {"onlyRotated", false}})};
  EXPECT_EQ(to_json(detector.transform({row}).at(0)["orientations"]),
            R"(["0_degree","180_degree"])");
}

TEST(Regions, BoxesThatHoldNothingGiveNothing) {
  const test::Page page({200, 100});
  const Document document = recognize(page.row({{},
                                                {.x = 900, .width = 50, .height = 9},
                                                {.width = 1, .height = 1},
                                                {.x = 20, .width = 150, .height = 40}}));
  EXPECT_EQ(document.text + document.exception, "");
}

}  // namespace
}  // namespace octavo

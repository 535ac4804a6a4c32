/// ImageDrawBoxes, ImageCropBoxes and FitBoxesToInk.
#include <gmock/gmock.h>

#include "geometry/box.hpp"
#include "imaging/colour.hpp"
#include "imaging/font.hpp"
#include "imaging/pictures.hpp"
#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "support/pages.hpp"

namespace octavo {
namespace {

using testing::HasSubstr;

constexpr Colour kWhite{255, 255, 255};
constexpr Colour kRed{255, 0, 0};

std::vector<Row> run(const char* stage, const Row& row, const Row& options,
                     Dialect dialect = Dialect::python) {
  return Pipeline{Stage(stage, options, dialect)}.transform({row});
}

Image drawn(const Row& row, const Row& options) {
  return run("ImageDrawBoxes", row, options).at(0).get<Image>("image_with_boxes");
}

Colour at(const Image& image, int x, int y) {
  const Pixmap pixels = image.pixels(Channels::rgb);
  return {pixels.row(y)[3 * x], pixels.row(y)[3 * x + 1], pixels.row(y)[3 * x + 2]};
}

bool same(const Pixmap& a, const Pixmap& b) {
  return a.size() == b.size() && std::equal(a.row(0), a.row(a.height()), b.row(0));
}

TEST(ImageDrawBoxes, OutlinesThePaddedBoxOnACopy) {
  const Row row = test::Page({100, 60}).row({{"", 1, 20, 20, 50, 20}});
  const Image image = drawn(row, {{"color", "red"}, {"lineWidth", 2}, {"padding", 3}});
  for (const int y : {17, 18, 41, 42}) EXPECT_EQ(at(image, 40, y), kRed) << y;
  for (const int y : {16, 19, 40, 43}) EXPECT_EQ(at(image, 40, y), kWhite) << y;
  for (const int x : {17, 18, 71, 72}) EXPECT_EQ(at(image, x, 30), kRed) << x;
  EXPECT_EQ(at(row.get<Image>("image"), 40, 17), kWhite);
}

TEST(ImageDrawBoxes, FillsEveryPixelOfABoxAtAnyAngleAndNoOthers) {
  for (const double angle : {0.0, 1.0, 30.0, 90.0}) {
    const Box box{"", 1, -5, 20, 60, 21, angle};
    const Image image =
        drawn(test::Page({70, 70}).row({box}), {{"color", "black"}, {"filled", true}});
    const Pixmap pixels = image.pixels(Channels::grey);
    for (int y = 0; y < 70; ++y) {
      for (int x = 0; x < 70; ++x) {
        const bool touched = coverage({"", 1, x, y, 1, 1}, box) > 1e-9;
        const bool near = coverage({"", 1, x - 1, y - 1, 3, 3}, box) > 0;
        if (touched || !near || angle == 0) {
          ASSERT_EQ(pixels.row(y)[x], touched ? 0 : 255) << angle << " at " << x << ", " << y;
        }
      }
    }
  }
}

TEST(ImageDrawBoxes, ColoursAndChoosesEntitiesByGroup) {
  Row row = test::Page({90, 20}).row();
  const auto entity = [](const char* group, int x) {
    return Entity{.entity_group = group, .boxes = {{"", 1, x, 0, 20, 20}}};
  };
  row.set("boxes", NerOutput{.entities = {entity("PER", 0), entity("LOC", 30), entity("ORG", 60)}});
  const Image image =
      drawn(row, {{"filled", true}, {"whiteList", List{"PER", "LOC"}}, {"blackList", List{"LOC"}}});
  EXPECT_EQ(at(image, 10, 10), colour_for_group("PER"));
  EXPECT_EQ(at(image, 40, 10), kWhite);
  EXPECT_EQ(at(image, 70, 10), kWhite);
}

TEST(ImageDrawBoxes, RefusesToFillWhatItCannotPlace) {
  Row row = test::Page({9, 9}).row();
  row.set("boxes", NerOutput{.entities = {{.entity_group = "PER", .word = "Ann"}}});
  const Image image = drawn(row, {{"filled", true}});
  EXPECT_THAT(image.exception, HasSubstr("has no boxes"));
  EXPECT_EQ(image.data, nullptr);
}

TEST(ImageDrawBoxes, LabelsCanBeReadEvenAtTheEdgeAndUpsideDown) {
  for (const double angle : {0, 180}) {
    const Row row = test::Page({420, 60}).row({{"Total due", 0.875, 200, 10, 60, 20, angle}});
    const Row options{
        {"color", "white"}, {"textSize", 32}, {"displayDataList", List{"text", "word", "score"}}};
    const Row read = run("TesseractOcr", {{"image", drawn(row, options)}}, {{"psm", 7}}).at(0);
    EXPECT_EQ(read.get<Document>("text").text, "Total due:0.88");
  }
}

TEST(ImageDrawBoxes, LabelsHaveGlyphsBeyondLatin) {
  const Font font;
  const Pixmap missing = font.render("\U0010FFFD", 20, 99);
  for (const char* letter : {"é", "Ж", "Ω", "א", "ب", "€"})
    EXPECT_FALSE(same(font.render(letter, 20, 99), missing)) << letter;
  // Hebrew runs from right to left, so "אב" starts on the left as "בב" does.
  const auto start = [&](const char* text) { return font.render(text, 20, 10); };
  EXPECT_TRUE(same(start("אב"), start("בב")));
}

TEST(ImageDrawBoxes, NamesABadColourOrFont) {
  EXPECT_THROW(Stage("ImageDrawBoxes", {{"color", "rouge"}}), ConfigError);
  const test::TempFolder folder;
  const Row options{{"font", folder.write("a.ttf", "This is no font at all.")}};
  EXPECT_THAT(drawn(test::Page({9, 9}).row(), options).exception, HasSubstr("not TrueType"));
}

TEST(ImageCropBoxes, StraightensEachBox) {
  test::Page page({400, 300});
  const std::vector<Box> boxes{page.write("Level", {80, 40}),
                               page.write("Tilted words", {200, 180}, -25)};
  const Pipeline pipeline{
      Stage("ImageCropBoxes", {{"padding", 4}}, Dialect::typescript),
      Stage("TesseractOcr", {{"inputCol", "cropped_image"}, {"psm", 7}, {"keepInputData", true}})};
  const std::vector<Row> rows = pipeline.transform({page.row(boxes)});
  ASSERT_EQ(rows.size(), 2);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(rows[i].get<Box>("box"), boxes[i]);
    EXPECT_EQ(rows[i].get<Image>("cropped_image").size(),
              (Size{boxes[i].width + 8, boxes[i].height + 8}));
    EXPECT_EQ(rows[i].get<Document>("text").text, boxes[i].text);
  }
  EXPECT_EQ(run("ImageCropBoxes", page.row(boxes), {{"limit", 1}}).size(), 1);
}

TEST(ImageCropBoxes, EachDialectTurnsAPortraitCropItsOwnWay) {
  test::Page page({40, 90});
  page.write("R", {20, 30});
  for (const auto& [dialect, turns] : {std::pair{Dialect::python, 1}, {Dialect::typescript, -1}}) {
    const Row row = run("ImageCropBoxes", page.row({{"", 1, 0, 0, 40, 90}}), {}, dialect).at(0);
    EXPECT_TRUE(
        same(row.get<Image>("cropped_image").pixels(Channels::grey), turned(page.pixels(), turns)));
  }
}

TEST(ImageCropBoxes, EachDialectTreatsAPageWithoutBoxesItsOwnWay) {
  const auto outcome = [](Dialect dialect, const Row& options) -> std::string {
    const auto rows = run("ImageCropBoxes", test::Page({9, 9}).row(), options, dialect);
    if (rows.empty()) return "no row";
    return rows[0].failure().empty() ? "page" : "failure";
  };
  EXPECT_EQ(outcome(Dialect::python, {{"returnEmpty", true}}), "failure");
  EXPECT_EQ(outcome(Dialect::python, {{"noCrop", false}}), "page");
  EXPECT_EQ(outcome(Dialect::python, {{"noCrop", false}, {"returnEmpty", true}}), "no row");
  EXPECT_EQ(outcome(Dialect::typescript, {}), "failure");
  EXPECT_EQ(outcome(Dialect::typescript, {{"returnEmpty", true}}), "page");
}

std::vector<Box> fitted(const Row& row) {
  return run("FitBoxesToInk", row, {}).at(0).get<DetectorOutput>("boxes").bboxes;
}

TEST(FitBoxesToInk, CoversCutGlyphsAtAnyAngle) {
  for (const double angle : {0, 20, 90}) {
    test::Page page({300, 300});
    const Box word = page.write("Mahogany", {150, 150}, angle);
    const Box cut = padded(word, -9);
    ASSERT_GT(test::ink_outside(page.pixels(), {cut}, 1), 20);
    const std::vector<Box> boxes = fitted(page.row({cut}));
    EXPECT_EQ(test::ink_outside(page.pixels(), boxes, 1), 0) << angle;
    EXPECT_GT(coverage(boxes.at(0), word), 0.99);
    EXPECT_EQ(std::tie(boxes[0].text, boxes[0].angle), std::tie(word.text, word.angle));
  }
}

TEST(FitBoxesToInk, StopsHalfwayToANeighbourAndLeavesBlankBoxes) {
  test::Page page({200, 100});
  for (int y = 25; y < 35; ++y) std::fill_n(page.pixels().row(y) + 20, 160, 0);
  const Box blank{"", 1, 20, 70, 50, 20};
  EXPECT_THAT(fitted(page.row({{"", 1, 20, 20, 70, 20}, {"", 1, 100, 20, 80, 20}, blank})),
              testing::ElementsAre(Box{"", 1, 20, 20, 75, 20}, Box{"", 1, 95, 20, 85, 20}, blank));
}

TEST(FitBoxesToInk, KeepsADocumentADocument) {
  test::Page page({200, 60});
  const Box cut = padded(page.write("Word", {100, 30}), -9);
  Row row = page.row();
  row.set("boxes", Document{.text = "Word", .type = "pdf", .bboxes = {cut}});
  const auto document = run("FitBoxesToInk", row, {}).at(0).get<Document>("boxes");
  EXPECT_EQ(document.text + document.type, "Wordpdf");
  EXPECT_GT(document.bboxes.at(0).width, cut.width);
}

}  // namespace
}  // namespace octavo

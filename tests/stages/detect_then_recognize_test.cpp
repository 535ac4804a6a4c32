/// Whole pipelines. PP-OCR's detector is a DBNet, and stands in for StabRise's.
#include <gmock/gmock.h>

#include "geometry/box.hpp"
#include "octavo/pipeline.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "support/pages.hpp"

namespace octavo {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kDetector = "PaddlePaddle/PP-OCRv6_tiny_det_onnx";

Stage stage(const char* name, const Row& options = {}) {
  return {name, options, Dialect::typescript};
}

TEST(DetectThenRecognize, ReadsLinesAtEveryAngleWithBoxesOnTheirInk) {
  test::Page page({1280, 960});
  const std::vector<Box> lines{page.write("The ferry leaves the north pier at noon", {600, 100}, 0),
                               page.write("Payment is expected within thirty days", {600, 400}, 15),
                               page.write("A second key is at the front desk", {1180, 480}, 90),
                               page.write("Heavy rain delayed the survey", {600, 820}, 180)};
  for (const Stage& recognizer :
       {stage("TesseractRecognizer"), stage("PaddleRecognizer", {{"preset", "v6-tiny"}})}) {
    SCOPED_TRACE(recognizer.spec().name);
    const Pipeline pipeline{stage("DbnetOnnxDetector", {{"model", kDetector}}), recognizer};
    const auto document = pipeline.transform({page.row()}).at(0).get<Document>("text");
    ASSERT_EQ(document.exception, "");
    EXPECT_EQ(document.bboxes.size(), 27);
    EXPECT_EQ(test::ink_outside(page.pixels(), document.bboxes, 2), 0);
    for (const Box& line : lines) {
      std::string words;
      for (const Box& word : document.bboxes) {
        if (coverage(word, line) < 0.8) continue;
        words += (words.empty() ? "" : " ") + word.text;
        EXPECT_NEAR(std::remainder(word.angle - line.angle, 360), 0, 2) << word.text;
      }
      EXPECT_EQ(words, line.text);
    }
  }
}

TEST(DetectThenRecognize, ScaleDpTsPipelineRunsFromItsJson) {
  const Pipeline pipeline = Pipeline::from_json(R"([
    {"type": "PdfToImage", "options": {"resolution": 200}},
    {"type": "DbnetOnnxDetector"},
    {"type": "TesseractRecognizer"},
    {"type": "ImageDrawBoxes"}
  ])");
  const auto rows = pipeline.with("DbnetOnnxDetector", "model", kDetector)
                        .transform(test::source_path("examples/letter.pdf"));
  ASSERT_EQ(rows.size(), 1);
  ASSERT_EQ(rows[0].failure(), "");
  const auto& document = rows[0].get<Document>("text");
  EXPECT_EQ(document.type, "tesseract-recognizer");
  EXPECT_THAT(document.text,
              HasSubstr("Ms Helena Marsh Thornbury Instruments Ltd 27 Larkspur Road"));

  // The scan is black and white, so colour on a box's edge was drawn.
  const Pixmap drawn = rows[0].get<Image>("image_with_boxes").pixels(Channels::rgb);
  for (const Box& box : rows[0].get<DetectorOutput>("boxes").bboxes) {
    const Point edge = rect_of(box).to_page()(Point{0, 0.5 - box.height / 2.0});
    const std::uint8_t* pixel =
        drawn.row(static_cast<int>(edge.y)) + 3 * static_cast<std::size_t>(edge.x);
    EXPECT_GT(pixel[0], pixel[1]);
  }
}

void expect_failed(const Row& row, std::initializer_list<const char*> columns, const char* cause) {
  for (const char* column : columns) {
    EXPECT_THAT(std::string(row[column].exception()), StartsWith(cause)) << column;
    if (const auto* image = row[column].get_if<Image>()) {
      EXPECT_EQ(image->data, nullptr) << column;
    }
  }
}

TEST(DetectThenRecognize, AFailedDetectorFailsEveryLaterStage) {
  const test::TempFolder folder;
  const Pipeline pipeline{
      stage("DbnetOnnxDetector", {{"model", folder.write("model.onnx", "damaged")}}),
      stage("FitBoxesToInk", {{"outputCol", "fitted"}}),
      stage("LineOrientationDetector"),
      stage("TesseractRecognizer"),
      stage("PaddleRecognizer", {{"outputCol", "paddle"}}),
      stage("Ner"),
      stage("ImageDrawBoxes", {{"inputCols", List{"image", "ner"}}}),
      stage("ImageCropBoxes", {{"returnEmpty", true}})};
  const auto rows = pipeline.transform({test::Page({64, 64}).row()});
  ASSERT_EQ(rows.size(), 1);
  expect_failed(
      rows[0],
      {"boxes", "fitted", "oriented", "text", "paddle", "ner", "image_with_boxes", "cropped_image"},
      "DbnetOnnxDetector: ");
}

TEST(DetectThenRecognize, FailedEntitiesGiveNoUnredactedPage) {
  const test::TempFolder empty;
  test::Page page({400, 100});
  page.write("Dear Helena Marsh", {200, 50});
  const Pipeline pipeline{
      stage("TesseractOcr"), stage("Ner", {{"model", empty.path().string()}}),
      stage("ImageDrawBoxes", {{"inputCols", List{"image", "boxes", "ner"}}, {"filled", true}})};
  expect_failed(pipeline.transform({page.row()}).at(0), {"ner", "image_with_boxes"}, "Ner: ");
}

}  // namespace
}  // namespace octavo

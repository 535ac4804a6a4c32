/// The YOLO stages and LayoutDetector.
#include <gmock/gmock.h>

#include <numbers>

#include "geometry/box.hpp"
#include "imaging/draw.hpp"
#include "imaging/pictures.hpp"
#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "pdf/open.hpp"
#include "pdf/page_image.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "support/pages.hpp"
#include "support/tiny_detectors.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Numbers = std::vector<float>;

constexpr int kCells = 8 * 8 + 4 * 4 + 2 * 2;  // Of an input of 64 by 64.
constexpr auto kEighthTurn = static_cast<float>(std::numbers::pi / 4);

/// `rows`, and then rows of zeros up to `count`.
Tensor table(const std::vector<Numbers>& rows, std::int64_t count, bool transposed = false) {
  const std::int64_t fields = std::ssize(rows[0]);
  Numbers values(count * fields);
  for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
    for (std::int64_t field = 0; field < fields; ++field) {
      values[transposed ? field * count + row : row * fields + field] = rows[row][field];
    }
  }
  return Tensor::of(Element::float32, {1, transposed ? fields : count, transposed ? count : fields},
                    values);
}
Tensor columns(const std::vector<Numbers>& rows) { return table(rows, kCells, true); }
Tensor unbatched(const std::vector<Numbers>& rows) {
  Tensor tensor = table(rows, std::ssize(rows));
  tensor.shape.erase(tensor.shape.begin());
  return tensor;
}

class Objects : public testing::Test {
 protected:
  /// A new file each time, as models are kept by name.
  std::string answering(const Tensor& output, const Metadata& metadata = {},
                        const std::vector<std::int64_t>& input = {1, 3, 64, 64}) {
    return folder_.write(std::to_string(files_++) + ".onnx", fixed_answer(input, output, metadata));
  }

  std::string layout_answering(const std::vector<Numbers>& rows, const std::string& more = "") {
    const std::string name = std::to_string(files_++);
    std::filesystem::create_directory(folder_.path() / name);
    folder_.write(name + "/inference.onnx", fixed_answer({1, 3, 64, 64}, unbatched(rows)));
    folder_.write(name + "/inference.yml",
                  "label_list: [text, image, no]\nPreprocess:\n"
                  "- {type: Resize, target_size: [64, 64]}\n" +
                      more);
    return folder_.path() / name;
  }

  static DetectorOutput found(const char* stage, Row options,
                              const Pixmap& page = Pixmap({640, 640}, 1, 255),
                              Dialect dialect = Dialect::python) {
    options.set("outputCol", "out");
    const Pipeline pipeline{Stage(stage, options, dialect)};
    return pipeline.transform({Row{{"image", image_from_pixels(page)}}})[0].get<DetectorOutput>(
        "out");
  }
  static std::vector<Box> boxes(const char* stage, const Row& options) {
    const DetectorOutput output = found(stage, options);
    EXPECT_EQ(output.exception, "");
    return output.bboxes;
  }
  static std::string failure(const char* stage, const Row& options) {
    return found(stage, options).exception;
  }

  std::string yolo() const { return write_tiny_yolo(folder_.path() / "yolo"); }
  std::string layout() const { return write_tiny_layout(folder_.path() / "layout"); }

  TempFolder folder_;
  int files_ = 0;
};

auto labelled(const char* label) { return Field(&Box::text, label); }

TEST_F(Objects, EveryStagePutsItsBoxWhereTheObjectIs) {
  const std::string halves = write_tiny_yolo(folder_.path() / "halves", Element::float16);
  const std::vector<std::tuple<const char*, std::string, std::string>> stages{
      {"YoloOnnxDetector", yolo(), "ink"}, {"YoloOnnxDetector", halves, "ink"},
      {"YoloDetector", yolo(), "ink"},     {"YoloOnnxTextDetector", yolo(), "ink"},
      {"FaceDetector", yolo(), "face"},    {"SignatureDetector", yolo(), "signature"},
      {"LayoutDetector", layout(), "text"}};
  const Box object{.x = 60, .y = 100, .width = 200, .height = 150};
  for (const auto& [stage, model, label] : stages) {
    for (const Size size : {Size{300, 500}, Size{500, 300}, Size{400, 400}}) {
      for (const double scale : {1.0, 0.5}) {
        Pixmap page(size, 3, 255);
        fill(page, rect_of(object), {0, 0, 0});
        const DetectorOutput output =
            found(stage, {{"model", model}, {"scaleFactor", scale}}, page);
        ASSERT_THAT(output.bboxes, ElementsAre(labelled(label.c_str())))
            << stage << output.exception;
        EXPECT_GT(iou(output.bboxes[0], object), 0.92) << stage;
      }
    }
  }
}

TEST_F(Objects, OnlyTheTextDetectorTakesBlueFirst) {
  Pixmap page({200, 200}, 3, 255);
  fill(page, {{100, 100}, 80, 80}, {0, 0, 255});
  EXPECT_EQ(found("YoloOnnxDetector", {{"model", yolo()}}, page).bboxes.size(), 1);
  EXPECT_EQ(found("YoloDetector", {{"model", yolo()}}, page).bboxes.size(), 1);
  EXPECT_EQ(found("LayoutDetector", {{"model", layout()}}, page).bboxes.size(), 1);
  EXPECT_THAT(found("YoloOnnxTextDetector", {{"model", yolo()}}, page).bboxes, IsEmpty());
}

TEST_F(Objects, EachLayoutOfOutputGivesTheSameBox) {
  const Metadata named{{"names", "{0: 'a', 1: \"b's\"}"}};
  const auto noting = [&](const char* key, const char* value) {
    Metadata metadata = named;
    metadata[key] = value;
    return metadata;
  };
  const std::map<std::string, std::string> models{
      {"v8", answering(columns({{20, 30, 10, 20, 0, 0.75}}))},
      {"v8, grey", answering(columns({{20, 30, 10, 20, 0, 0.75}}), {}, {1, 1, 64, 64})},
      {"v8, transposed", answering(table({{20, 30, 10, 20, 0, 0.75}}, kCells))},
      {"v8, pose",
       answering(columns({{20, 30, 10, 20, 0, 0.75, 22, 31, 0.9}}), noting("task", "pose"))},
      {"v5", answering(table({{20, 30, 10, 20, 0.75, 0.5, 1}}, 3L * kCells))},
      {"v5, masks", answering(table({{20, 30, 10, 20, 0.75, 0.5, 1, -3, 7}}, 3L * kCells),
                              {{"names", "['a', 'b']"}})},
      {"v6", answering(table({{20, 30, 10, 20, 1, 0, 0.75}}, kCells))},
      {"v7, finished", answering(unbatched({{0, 15, 20, 25, 40, 1, 0.75}}))},
      {"v10", answering(table({{15, 20, 25, 40, 0.75, 1}}, 300))},
      {"v10, one box", answering(table({{15, 20, 25, 40, 0.75, 1}}, 1))},
      {"nms, masks", answering(table({{15, 20, 25, 40, 0.75, 1, -3, 7}}, 300),
                               noting("args", "{'batch': 1, 'nms': True, 'opset': None}"))},
      {"end2end",
       answering(table({{15, 20, 25, 40, 0.75, 1}}, kCells), noting("end2end", "True"))}};
  for (const auto& [name, model] : models) {
    SCOPED_TRACE(name);
    for (const char* stage : {"YoloOnnxDetector", "YoloDetector"}) {
      EXPECT_THAT(boxes(stage, {{"model", model}, {"labels", List{"cat", "dog"}}}),
                  ElementsAre(Box{"dog", 0.75, 150, 200, 100, 200}));
    }
  }
  EXPECT_THAT(boxes("YoloDetector", {{"model", models.at("v8, pose")}}),
              ElementsAre(labelled("b's")));
  const Tensor nothing = Tensor::allocate(Element::float32, {1, 0, 6});
  EXPECT_THAT(boxes("YoloDetector", {{"model", answering(nothing)}}), IsEmpty());
}

TEST_F(Objects, OrientedBoxesKeepTheirAngle) {
  // The second is the first again; the third shares its upright bounds, and crosses it.
  const Tensor raw = columns({{32, 32, 40, 4, 0.75, kEighthTurn},
                              {33, 33, 40, 4, 0.625, kEighthTurn},
                              {32, 32, 4, 40, 0.5625, kEighthTurn},
                              {20, 4, 30, 4, 0.875, 0}});
  const auto at = [](double angle) {
    return testing::AllOf(Field(&Box::angle, testing::DoubleNear(angle, 1e-3)), Field(&Box::x, 120),
                          Field(&Box::y, 300), Field(&Box::width, 400));
  };
  for (const char* stage : {"YoloOnnxDetector", "YoloDetector"}) {
    EXPECT_THAT(boxes(stage, {{"model", answering(raw)}, {"task", "obb"}, {"onlyRotated", true}}),
                ElementsAre(at(45), at(-45)));
    EXPECT_EQ(boxes(stage, {{"model", answering(raw, {{"task", "obb"}})}}).size(), 3);
  }
  EXPECT_THAT(boxes("YoloOnnxTextDetector", {{"model", answering(raw)}}),
              testing::UnorderedElementsAre(Field(&Box::angle, 0), at(45), at(-45)));
  const Tensor finished = table({{32, 32, 40, 4, 0.75, 0, kEighthTurn}}, 300);
  EXPECT_THAT(boxes("YoloDetector", {{"model", answering(finished, {{"task", "obb"}})}}),
              ElementsAre(at(45)));
}

TEST_F(Objects, AGraphOfAnySizeGetsItsLibrarysUsualOne) {
  const std::string model =
      answering(table({{0, 16, 32, 32, 0.75, 0}}, 300), {{"imgsz", "[320, 320]"}}, {-1, 3, -1, -1});
  const auto first = [&](const char* stage, int size, Size page) {
    return found(stage, {{"model", model}, {"imageSize", size}}, Pixmap(page, 1, 255)).bboxes.at(0);
  };
  EXPECT_EQ(first("YoloOnnxDetector", 0, {1920, 1920}).width, 64);
  EXPECT_EQ(first("YoloOnnxDetector", 480, {1920, 1920}).width, 128);
  // 320 by 150 lies 5 rows down in 320 by 160.
  EXPECT_EQ(first("YoloDetector", 0, {640, 300}), (Box{"0", 0.75, 0, 22, 64, 32}));
}

TEST_F(Objects, EachDialectHasItsOwnOrderLabelsAndUnit) {
  const std::string model =
      answering(columns({{10, 10, 10, 10, 0.5, 0}, {40, 40, 10, 10, 0, 0.75}}));
  EXPECT_THAT(boxes("FaceDetector", {{"model", model}, {"padding", 10}}),
              ElementsAre(Box{"face", 0.5, 40, 40, 120, 120}, labelled("1")));
  const DetectorOutput output = found("FaceDetector", {{"model", model}, {"padding", 0.1}},
                                      Pixmap({640, 640}, 1, 255), Dialect::typescript);
  EXPECT_EQ(output.type, "face");
  EXPECT_THAT(output.bboxes, ElementsAre(labelled("class_1"), Box{"face", 0.5, 40, 40, 120, 120}));
  EXPECT_THAT(boxes("FaceDetector", {{"model", model}, {"whiteList", "1"}}),
              ElementsAre(labelled("1")));
}

TEST_F(Objects, WhatCannotBeReadRightIsAnError) {
  const auto of = [&](const std::string& model, Row options = {}) {
    options.set("model", model);
    return failure("YoloOnnxDetector", options);
  };
  const Tensor plain = columns({{20, 30, 10, 20, 0.75}});
  EXPECT_THAT(of(answering(columns({{20, 30, 10, 20, 0.75, 22, 31}}))),
              HasSubstr("not between 0 and 1"));
  EXPECT_THAT(of(answering(columns({{0.5, 0.5, 0.2, 0.2, 0.75}}))), HasSubstr("not in pixels"));
  EXPECT_THAT(of(answering(table({{20, 30, 10, 20, 1, 0, 0.75}}, kCells))),
              HasSubstr("either 2 or 3 classes"));
  EXPECT_THAT(of(answering(table({{20, 30, 10, 20, 0.75, 0.5}}, 300))), HasSubstr("whole numbers"));
  EXPECT_THAT(of(answering(unbatched({{0.25, 0.75}}))), HasSubstr("[1, 2] as YOLO's"));
  EXPECT_THAT(of(answering(plain, {{"names", "[a, b]"}})), HasSubstr("needs 6 numbers"));
  EXPECT_THAT(of(answering(plain, {{"task", "classify"}})), HasSubstr("finds no boxes"));
  EXPECT_THAT(of(answering(plain, {}, {8, 3, 64, 64})), HasSubstr("batch=1"));
  EXPECT_THAT(of(answering(plain, {}, {1, 3, 9000, 64})), HasSubstr("limit is 1 to 4096"));
  EXPECT_THAT(of(answering(plain), {{"imageSize", 320}}), HasSubstr("takes only 64 by 64"));
  EXPECT_THAT(of(answering(plain), {{"onlyRotated", true}}), HasSubstr("only upright boxes"));
  EXPECT_THAT(of(yolo(), {{"whiteList", "inc"}}), HasSubstr("Did you mean \"ink\"?"));
  EXPECT_THAT(of(layout()), HasSubstr("has 3 inputs"));
  EXPECT_THAT(of(folder_.write("page.onnx", "<html>")), HasSubstr("not an ONNX file"));
  EXPECT_THAT(of(folder_.write("empty.onnx", "")), HasSubstr("not an ONNX file"));
}

TEST_F(Objects, PyTorchWeightsGetTheCommandThatExportsThem) {
  const Row options{{"model", folder_.write("best.pt", "PK")}};
  EXPECT_THAT([&] { Stage("YoloDetector", options); },
              ThrowsMessage<ConfigError>(HasSubstr("yolo export model=best.pt format=onnx")));
  const Row in_folder{{"model", folder_.path().string()}};
  EXPECT_THAT(failure("YoloDetector", in_folder), HasSubstr("yolo export"));
  folder_.write("best.onnx", fixed_answer({1, 3, 64, 64}, columns({{20, 30, 10, 20, 0.75}})));
  EXPECT_EQ(boxes("YoloDetector", in_folder).size(), 1);
}

TEST_F(Objects, LayoutKeepsWhatIsWanted) {
  const std::string model = layout_answering({{0, 0.5, -10, 20, 100, 700},
                                              {2, 0.75, 200, 20, 300, 40},
                                              {0, 0.25, 0, 0, 50, 50},
                                              {-1, 1, 0, 0, 50, 50},
                                              {1, 0.875, 0, 0, 640, 640}});
  const Box text{"text", 0.5, 0, 20, 100, 620};
  EXPECT_THAT(boxes("LayoutDetector", {{"model", model}}), ElementsAre(text, labelled("no")));
  EXPECT_THAT(boxes("LayoutDetector", {{"model", model}, {"whiteList", "text"}}),
              ElementsAre(text));
  // A photograph is a picture that fills its page.
  EXPECT_THAT(boxes("LayoutDetector", {{"model", model}, {"scoreThreshold", 0.8}}),
              ElementsAre(labelled("image")));
}

TEST_F(Objects, LayoutFollowsTheModelsReadingOrder) {
  const std::string model = layout_answering(
      {{0, 0.875, 0, 100, 50, 150, 9}, {0, 0.625, 0, 101, 50, 150, 8}, {1, 0.75, 0, 0, 50, 50, 4}},
      "layout_nms: true\n");
  EXPECT_THAT(boxes("LayoutDetector", {{"model", model}}),
              ElementsAre(labelled("image"), Field(&Box::score, 0.875)));
}

TEST_F(Objects, LayoutRefusesWhatItWouldGetWrong) {
  const auto of = [&](const std::string& model) {
    return failure("LayoutDetector", {{"model", model}});
  };
  const std::vector<Numbers> one{{0, 1, 0, 0, 50, 50}};
  EXPECT_THAT(of(layout() + "/inference.onnx"), HasSubstr("no inference.yml"));
  EXPECT_THAT(of(layout_answering(one, "- {type: WarpAffine}")), HasSubstr("the step WarpAffine"));
  EXPECT_THAT(of(layout_answering(one, "- [")), HasSubstr("is not YAML"));
  EXPECT_THAT(of(layout_answering({{3, 1, 0, 0, 50, 50}})), HasSubstr("has 3 labels"));
  EXPECT_THAT(of(layout_answering({{0, 0, 50, 50}})), HasSubstr("no list of regions"));
  EXPECT_THAT(failure("LayoutDetector", {{"model", layout()}, {"whiteList", "tables"}}),
              HasSubstr("Did you mean \"table\"?"));
}

TEST_F(Objects, LayoutIsPutInColumns) {
  // A title, two columns that break at the same height, a page number between them, and a footer.
  const std::vector<Numbers> ordered{{0, 0.6, 100, 10, 540, 50},   {0, 0.9, 20, 60, 300, 200},
                                     {0, 0.7, 20, 220, 300, 400},  {0, 0.6, 20, 398, 300, 520},
                                     {0, 0.8, 340, 60, 620, 200},  {0, 0.9, 340, 220, 620, 400},
                                     {0, 0.7, 310, 540, 330, 560}, {0, 0.8, 20, 580, 620, 600}};
  const std::vector<Box> ours =
      boxes("LayoutDetector", {{"model", layout_answering({ordered.rbegin(), ordered.rend()})}});
  ASSERT_EQ(ours.size(), ordered.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    EXPECT_EQ(Numbers(ordered[i].begin() + 2, ordered[i].begin() + 4),
              (Numbers{static_cast<float>(ours[i].x), static_cast<float>(ours[i].y)}));
  }
}

TEST_F(Objects, RecognisersReadEachRegionAndNothingBesideIt) {
  Page page({640, 640});
  std::string expected;
  double y = 0;
  for (const char* word : {"Payment", "falls", "within", "thirty", "days", "after", "the", "goods",
                           "have", "been", "sent"}) {
    page.write(word, {100, y += 50});
    page.write("margin", {270, y});
    expected += word + std::string(" ");
  }
  page.write("Thank you", {500, 100});
  page.write("very much", {500, 150});
  // The first is far taller than wide, as a line that runs down the page would be.
  const std::string model =
      layout_answering({{0, 1, 400, 75, 600, 175}, {0, 0.75, 20, 25, 180, 575}});
  const Row columns{{"inputCols", List{"image", "layout_boxes"}}};
  for (const Stage& reader : {Stage("TesseractRecognizer", columns),
                              Stage("PaddleRecognizer", columns).with("preset", "v6-tiny")}) {
    const Pipeline pipeline{Stage("LayoutDetector", {{"model", model}}), reader};
    const auto text = pipeline.transform({page.row()})[0].get<Document>("text");
    EXPECT_EQ(text.text, expected + "Thank you very much") << text.exception;
  }
}

TEST_F(Objects, RedactCoversWhatIsFound) {
  Pixmap page({600, 400}, 3, 255);
  fill(page, {{200, 150}, 120, 90}, {0, 160, 255});
  const Pipeline pipeline{Stage("DataToImage", {}),
                          Stage("FaceDetector", {{"model", yolo()}, {"padding", 10}}),
                          Stage("Redact", {{"inputCols", List{"image", "text", "boxes"}}})};
  const Row file{{"content", image_from_pixels(page).picture().encoded()}, {"text", Document{}}};
  const auto pdf = pipeline.transform({file})[0].get<PdfDocument>("pdf");
  ASSERT_EQ(pdf.exception, "");
  const PdfFilePtr result = open_pdf(pdf.data, "");
  const Pixmap shown =
      page_image(result, 0, result->page(0), 300).picture().pixels(page.size(), Channels::rgb);
  int blue = 0;
  for (int y = 0; y < shown.height(); ++y) {
    for (int x = 0; x < 3 * shown.width(); x += 3)
      blue += shown.row(y)[x + 2] > shown.row(y)[x] + 60 ? 1 : 0;
  }
  EXPECT_EQ(blue, 0);
  EXPECT_LT(shown.row(150)[3 * 200 + 2], 30);
}

}  // namespace
}  // namespace octavo::test

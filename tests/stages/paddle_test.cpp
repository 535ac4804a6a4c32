#include <gmock/gmock.h>

#include "geometry/box.hpp"
#include "imaging/pictures.hpp"
#include "imaging/resize.hpp"
#include "octavo/pipeline.hpp"
#include "support/goldens.hpp"
#include "support/pages.hpp"

namespace octavo {
namespace {

using testing::HasSubstr;

Stage recognizer(Row options = {}) {
  if (options["preset"].is_null()) options.set("preset", "v6-mixed");
  return Stage("PaddleTextRecognizer", options);
}

Document read(const Pixmap& pixels, const Row& options = {}) {
  const Row row{{"image", image_from_pixels(pixels)}};
  return Pipeline{recognizer(options)}.transform({row}).at(0).get<Document>("text");
}

/// Maps each grey level to a colour between `ink` and `paper`.
Pixmap tinted(const Pixmap& grey, std::array<int, 3> ink, std::array<int, 3> paper) {
  Pixmap result(grey.size(), 3);
  for (int y = 0; y < grey.height(); ++y) {
    std::uint8_t* out = result.row(y);
    for (const int level : std::span(grey.row(y), grey.width())) {
      for (int c = 0; c < 3; ++c) *out++ = ink[c] + (paper[c] - ink[c]) * level / 255;
    }
  }
  return result;
}

struct Note : testing::Test {
  Note() {
    page.write("Dear Zoë Müller, we will pay", {400, 80});
    page.write("€1,200.50 to DE8937040044053200", {400, 140});
    page.write("Write to ann.lee@example.org", {400, 200});
    page.write("69", {400, 300});
  }

  test::Page page{{800, 400}};
  std::string text =
      "Dear Zoë Müller, we will pay €1,200.50 to DE8937040044053200 "
      "Write to ann.lee@example.org 69";
};

TEST_F(Note, EachPresetReadsEachWordWithABoxOnItsInk) {
  for (const char* preset : {"v6-tiny", "v6-mixed", "v6-small"}) {
    const Document document = read(page.pixels(), {{"preset", preset}});
    EXPECT_EQ(document.text, text) << preset;
    ASSERT_EQ(document.bboxes.size(), 13);
    EXPECT_EQ(test::ink_outside(page.pixels(), document.bboxes), 0);
    for (std::size_t i = 1; i < document.bboxes.size(); ++i) {
      EXPECT_EQ(iou(document.bboxes[i - 1], document.bboxes[i]), 0);
      EXPECT_LT(document.bboxes[i].height, 44);
    }
  }
}

TEST_F(Note, IsReadAnyWayUp) {
  for (const int turns : {1, 2, 3}) {
    const Pixmap pixels = turned(page.pixels(), turns);
    const Document document = read(pixels);
    EXPECT_EQ(document.text, text) << turns;
    EXPECT_EQ(test::ink_outside(pixels, document.bboxes), 0) << turns;
  }
}

TEST_F(Note, IsReadFaintColouredReversedOrCondensed) {
  EXPECT_EQ(read(tinted(page.pixels(), {215, 215, 215}, {245, 245, 245})).text, text);
  EXPECT_EQ(read(tinted(page.pixels(), {255, 0, 0}, {255, 255, 255})).text, text);
  const Document reversed = read(tinted(page.pixels(), {255, 230, 60}, {20, 40, 120}));
  EXPECT_EQ(reversed.text, text);
  EXPECT_EQ(test::ink_outside(page.pixels(), reversed.bboxes), 0);
  EXPECT_EQ(read(resize(page.pixels(), {480, 400})).text, text);
}

TEST_F(Note, RegionsAreWholeLines) {
  const Document document = read(page.pixels(), {{"boxLevel", "region"}});
  ASSERT_EQ(document.bboxes.size(), 4);
  EXPECT_EQ(document.bboxes[0].text, "Dear Zoë Müller, we will pay");
  page.write("96", {700, 300});
  EXPECT_EQ(read(page.pixels(), {{"boxLevel", "region"}}).bboxes.back().text, "96");
  const Row joined{{"boxLevel", "region"}, {"strategy", "per-line"}};
  EXPECT_EQ(read(page.pixels(), joined).bboxes.back().text, "69 96");
  EXPECT_EQ(read(page.pixels(), {{"scoreThreshold", 1}}).text.find("Zoë"), std::string::npos);
}

TEST_F(Note, PresetColChoosesTheModels) {
  const Pipeline pipeline{recognizer({{"preset", "v6-small"}, {"presetCol", "script"}})};
  const auto with = [&](const Value& script) {
    Row row = page.row();
    row.set("script", script);
    return pipeline.transform({row}).at(0).get<Document>("text");
  };
  const std::vector<Box> tiny = read(page.pixels(), {{"preset", "v6-tiny"}}).bboxes;
  EXPECT_EQ(with("v6-tiny").bboxes, tiny);
  EXPECT_EQ(with(ScriptOutput{.presets = {"unknown", "v6-tiny"}}).bboxes, tiny);
  EXPECT_NE(with(ScriptOutput{}).bboxes, tiny);
  EXPECT_THAT(with(ScriptOutput{.exception = "No data."}).exception, HasSubstr("No data."));
}

TEST_F(Note, ThreadsChangeNothing) {
  const Pipeline pipeline{recognizer()};
  EXPECT_EQ(to_json(pipeline.transform({page.row()}, {.threads = 1}).at(0)["text"]),
            to_json(pipeline.transform({page.row()}, {.threads = 4}).at(0)["text"]));
}

TEST_F(Note, AMissingDeviceIsAnError) {
  EXPECT_THAT(read(page.pixels(), {{"device", 99}}).exception, HasSubstr("CUDA device 99"));
}

TEST(PaddleTextRecognizer, FindsFinePrintOnAHugePage) {
  test::Page page({7000, 5000});
  page.write("Annual meeting", {3500, 800}, 0, 300);
  page.write("Terms and conditions apply to every order", {6000, 4700}, 0, 16);
  EXPECT_EQ(read(page.pixels()).text, "Annual meeting Terms and conditions apply to every order");
}

TEST(PaddleTextRecognizer, LosesNoLineOfSmallClosePrintAndReadsNoneTwice) {
  test::Page page({2400, 700});
  std::string text;
  for (int line = 0, y = 100; line < 12; ++line) {
    const int size = line % 3 == 1 ? 18 : 30;
    const std::string words = "Clause " + std::to_string(20 + line) + " binds the buyer and seller";
    page.write(words, {1200, y + size * 0.6}, 0, size);
    y += size * 6 / 5;
    text += (line > 0 ? " " : "") + words;
  }
  EXPECT_EQ(read(page.pixels()).text, text);
}

TEST(PaddleTextRecognizer, ReadsNothingOnBlankPagesOfAnyShape) {
  for (const Size size : {Size{1, 1}, {3, 5000}, {5000, 2}, {600, 800}}) {
    const Document document = read(Pixmap(size, 1, 255));
    EXPECT_EQ(document.exception + document.text, "");
  }
}

TEST(PaddleDetectors, LinesAtFourAnglesAreReadWhole) {
  test::Page page({900, 600});
  const std::vector<Box> lines{page.write("Level as usual", {450, 60}, 0),
                               page.write("Sloping gently down", {450, 230}, 15),
                               page.write("Down the margin", {830, 300}, 90),
                               page.write("Standing on its head", {450, 520}, 180)};
  const Stage paddle("PaddleTextDetector", {{"preset", "v6-tiny"}});
  const Stage dbnet("DBNetOnnxDetector",
                    {{"model", "PaddlePaddle/PP-OCRv6_tiny_det_onnx"}, {"unclipRatio", 1.5}});
  const Stage regions("PaddleRecognizer", {{"preset", "v6-tiny"}});
  for (const Pipeline& pipeline :
       {Pipeline{paddle, regions}, Pipeline{dbnet, regions}, Pipeline{recognizer()}}) {
    const Row row{{"image", image_from_pixels(page.pixels())}};
    const auto document = pipeline.transform({row}).at(0).get<Document>("text");
    for (const Box& line : lines) EXPECT_THAT(document.text, HasSubstr(line.text));
    EXPECT_EQ(test::ink_outside(page.pixels(), document.bboxes, 1), 0);
  }
}

TEST(PaddleDetectors, AFailedDetectorFailsTheRecognizer) {
  const Pipeline pipeline{Stage("DbnetOnnxDetector",
                                {{"model", "PaddlePaddle/PP-OCRv6_tiny_rec_onnx"}, {"pack", true}}),
                          Stage("PaddleRecognizer", {{"preset", "v6-tiny"}})};
  const Row row{{"image", image_from_pixels(Pixmap({1280, 8}, 1, 255))}};
  EXPECT_THAT(pipeline.transform({row}).at(0).get<Document>("text").exception,
              HasSubstr("no text detector"));
}

}  // namespace
}  // namespace octavo

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "geometry/box.hpp"
#include "imaging/pictures.hpp"
#include "ocr/languages.hpp"
#include "octavo/describe.hpp"
#include "octavo/pipeline.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "support/pages.hpp"

namespace octavo {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kText = "Invoice 007 is marked NA and null The ferry leaves after sunrise";

test::Page two_lines() {
  test::Page page({700, 200});
  page.write("Invoice 007 is marked NA and null", {350, 60});
  page.write("The ferry leaves after sunrise", {350, 120});
  return page;
}

Document ocr(const Row& row, const Row& options = {}) {
  return Pipeline{Stage("TesseractOcr", options)}.transform({row}).at(0).get<Document>("text");
}

TEST(TesseractOcr, KeepsWordsAsTextWithBoxesOnTheirInk) {
  test::Page page = two_lines();
  for (const double scale : {1.0, 1.7}) {
    const Document document = ocr(page.row(), {{"scaleFactor", scale}});
    EXPECT_EQ(document.text, kText);
    EXPECT_EQ(test::ink_outside(page.pixels(), document.bboxes, 1), 0);
    for (const Box& word : document.bboxes) {
      EXPECT_TRUE(word.height < 40 && word.angle == 0 && word.score > 0.5 && word.score <= 1);
    }
  }
}

TEST(TesseractOcr, ReadsAPageWhicheverWayItLies) {
  test::Page page({800, 500});
  for (int line = 0; line < 6; ++line)
    page.write("The ferry leaves the north pier at noon", {400, 60.0 + 55 * line});
  for (int turns = 1; turns < 4; ++turns) {
    const Pixmap pixels = turned(page.pixels(), turns);
    const Document document =
        ocr({{"image", image_from_pixels(pixels)}}, {{"keepFormatting", true}});
    EXPECT_THAT(document.text, HasSubstr("The ferry leaves the north pier at noon\n")) << turns;
    EXPECT_EQ(test::ink_outside(pixels, document.bboxes, 1), 0);
    EXPECT_EQ(std::remainder(document.bboxes.at(0).angle - 90 * turns, 360), 0);
  }
}

TEST(TesseractOcr, ABlankPageIsEmptyAndSilent) {
  testing::internal::CaptureStderr();
  for (const Size size : {Size{1, 1}, Size{300, 200}}) {
    const Document document = ocr(test::Page(size).row());
    EXPECT_EQ(document.text + document.exception, "");
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(TesseractOcr, TakesEverySpellingOfALanguage) {
  EXPECT_THAT(tesseract_languages({"French", "fr", "eng+FRA", "zh", "chi_tra", "script/Latin"}),
              ElementsAre("fra", "eng", "chi_sim", "chi_tra", "script/Latin"));
  for (const char* bad : {"xx", "eng+", "../eng"}) {
    EXPECT_THROW(Stage("TesseractOcr", {{"lang", List{bad}}}), ConfigError) << bad;
  }
}

TEST(TesseractOcr, NamesWhatItCannotLoad) {
  const Row row = two_lines().row();
  EXPECT_THAT(ocr(row, {{"lang", List{"eng", "qqq_old"}}}).exception,
              HasSubstr("apt install tesseract-ocr-qqq-old"));
  const test::TempFolder folder;
  folder.write("eng.traineddata", "not a model");
  EXPECT_THAT(ocr(row, {{"tessDataPath", folder.path().string()}}).exception, HasSubstr("damaged"));
  EXPECT_THAT(ocr(test::Page({40'000, 2}).row()).exception, HasSubstr("at most 32767"));
}

TEST(TesseractOcr, IsBypassedOnlyByADocumentWithBoxes) {
  Row row = two_lines().row();
  const auto with_layer = [&](const Document& layer) {
    row.set("layer", layer);
    return ocr(row, {{"bypassCol", "layer"}}).text;
  };
  EXPECT_EQ(with_layer({.text = "known", .bboxes = {{"known"}}}), "known");
  EXPECT_EQ(with_layer({}), kText);
  EXPECT_EQ(with_layer({.exception = "PdfToDocument: damaged"}), kText);
}

TEST(TesseractOcr, StartsNoThreadsAndLeavesOpenMpAsItWas) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  struct Watch {
    static auto describe() {
      return Describe<Watch>("Watch", Group::transform, "")
          .reads<Document>("text")
          .writes<bool>("parallel");
    }
    bool apply(const Call& /*call*/) const {
      void* tesseract = dlopen("libtesseract.so.5", RTLD_NOW | RTLD_NOLOAD);
      const auto levels =
          reinterpret_cast<int (*)()>(dlsym(tesseract, "omp_get_max_active_levels"));
      return levels == nullptr || levels() > 0;
    }
  };
  const auto before = threads();
  std::ptrdiff_t most = 0;
  const RunOptions options{
      .threads = 1, .on_stage = [&](const StageEvent&) { most = std::max(most, threads()); }};
  const auto rows =
      Pipeline{Stage("TesseractOcr", {}), Watch{}}.transform({two_lines().row()}, options);
  EXPECT_LE(most, before + 1);
  EXPECT_TRUE(rows.at(0).get<bool>("parallel"));
}

TEST(TesseractOcr, GivesTheSameOnAnyEngine) {
  const std::vector<Row> rows(4, two_lines().row());
  const auto read = Pipeline{Stage("TesseractOcr", {})}.transform(rows, {.threads = 3});
  for (const Row& row : read) EXPECT_EQ(to_json(row["text"]), to_json(read[0]["text"]));
}

TEST(TesseractScriptDetector, FindsTheScriptAndTheTurn) {
  test::Page page({900, 500});
  for (int line = 0; line < 8; ++line) {
    page.write("Please keep this notice with your other papers", {450, 50.0 + 55 * line}, 180);
  }
  const auto detect = [](const test::Page& on, const Row& options) {
    return Pipeline{Stage("TesseractScriptDetector", options)}
        .transform({on.row()})
        .at(0)
        .get<ScriptOutput>("script");
  };
  const ScriptOutput found = detect(page, {});
  EXPECT_EQ(found.script, "Latin");
  EXPECT_EQ(found.orientation_degrees, 180);
  EXPECT_EQ(found.presets.at(0), "v6-small");
  for (const ScriptOutput& unknown :
       {detect(page, {{"scoreThreshold", 1000}}), detect(test::Page({99, 99}), {})}) {
    EXPECT_EQ(unknown.script + unknown.exception, "");
    EXPECT_THAT(unknown.presets, ElementsAre());
  }
}

}  // namespace
}  // namespace octavo

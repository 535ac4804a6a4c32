#include <gmock/gmock.h>

#include "geometry/box.hpp"
#include "imaging/pictures.hpp"
#include "octavo/pipeline.hpp"
#include "pdf/open.hpp"
#include "support/pages.hpp"
#include "text/layout.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> words_in(const PdfDocument& pdf, int page = 0) {
  EXPECT_EQ(pdf.exception, "");
  std::vector<std::string> words;
  for (const PdfWord& word : open_pdf(pdf.data, "")->content(page).words)
    words.push_back(word.text);
  return words;
}

Row blank_page(int number, const Document& text) {
  return {{"path", "a"},
          {"page", number},
          {"image", image_from_pixels(Pixmap({900, 600}, 1, 255), 150)},
          {"text", text}};
}

Pipeline layering() { return {Stage("SingleImageToPdf", {}), Stage("PdfAddTextLayer", {})}; }

TEST(PdfAddTextLayer, FitsAnyTextToItsBoxAtItsAngle) {
  const std::vector<Box> boxes{{"Привет", 1, 50, 40, 200, 30},
                               {"東京𠮷", 1, 50, 140, 90, 30},
                               {"שלום", 1, 50, 240, 120, 30},
                               {")Tj(\\", 1, 400, 200, 200, 30, 90},
                               {"aslant", 1, 600, 400, 200, 30, -30}};
  const auto pdf = layering().transform({blank_page(0, plain_document(boxes))})[0].get<PdfDocument>(
      "pdf_with_text");
  const PdfContent content = open_pdf(pdf.data, "")->content(0);
  ASSERT_EQ(content.words.size(), boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const PdfWord& word = content.words[i];
    EXPECT_EQ(word.text, boxes[i].text);
    EXPECT_TRUE(word.invisible);
    EXPECT_GT(iou(box_from_quad(Affine::scaling(150.0 / 72, 150.0 / 72)(word.quad)), boxes[i]),
              0.85)
        << word.text;
  }
}

TEST(PdfAssembler, OrdersPagesAndKeepsThoseThatFailed) {
  const auto says = [](const char* word) { return plain_document({{word, 1, 50, 40, 200, 30}}); };
  std::vector<Stage> stages = layering().stages();
  stages.emplace_back("PdfAssembler", Row{{"inputCol", "pdf_with_text"}});
  const std::vector<Row> rows =
      Pipeline(stages).transform({blank_page(2, says("third")), blank_page(0, says("first")),
                                  blank_page(1, {.exception = "Ocr: No."})});
  ASSERT_EQ(rows.size(), 1);
  PdfDocument whole = rows[0].get<PdfDocument>("assembled_pdf");
  EXPECT_THAT(std::exchange(whole.exception, ""), HasSubstr("Page 2: Ocr: No."));
  EXPECT_THAT(words_in(whole, 0), ElementsAre("first"));
  EXPECT_THAT(words_in(whole, 2), ElementsAre("third"));
}

TEST(PdfAssembler, GroupsAcrossFiles) {
  std::vector<Row> rows(3, blank_page(0, {}));
  for (int i = 0; i < 3; ++i) {
    rows[i].set("path", std::to_string(i));
    rows[i].set("case", i % 2);
  }
  rows = Pipeline{Stage("SingleImageToPdf", {}), Stage("PdfAssembler", {{"groupByCol", "case"}})}
             .transform(rows);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(open_pdf(rows[0].get<PdfDocument>("assembled_pdf").data, "")->page_count(), 2);
}

/// A page with one word twice, as rows after a review hold it.
class Review : public testing::Test {
 protected:
  PdfDocument redacted(const std::vector<Box>& read, const Row& more) {
    const Entity hit{"PERSON", 1, "Marlowe", 0, 7, {first}};
    Row row{{"content", encode(page.pixels(), FileFormat::png, 200)},
            {"text", plain_document(read)},
            {"ner", NerOutput{.entities = {hit}}}};
    for (const auto& [name, value] : more) row.set(name, value);
    const Row out = Pipeline{Stage("PdfToImage", {}), Stage("Redact", {})}.transform({row}).at(0);
    return out.get<PdfDocument>("pdf");
  }
  static bool is_black(const PdfDocument& pdf, const Box& box) {
    const Pixmap pixels = open_pdf(pdf.data, "")->render(0, {{800, 400}, Channels::grey});
    const std::uint8_t* row = pixels.row(box.y + box.height / 2) + box.x;
    return *std::max_element(row, row + box.width) == 0;
  }

  Page page{{800, 400}};
  Box first = page.write("Marlowe", {200, 100});
  Box second = page.write("Marlowe", {500, 200});
  Box other = page.write("harbour", {200, 300});
};

TEST_F(Review, AMentionStaysOnlyIfItIsKept) {
  EXPECT_THAT(words_in(redacted({first, second, other}, {})), ElementsAre("harbour"));
  const PdfDocument pdf = redacted(
      {first, second, other},
      {{"keep", DetectorOutput{.bboxes = {second}}}, {"drawn", DetectorOutput{.bboxes = {other}}}});
  EXPECT_THAT(words_in(pdf), ElementsAre("Marlowe"));
  EXPECT_TRUE(is_black(pdf, first) && is_black(pdf, other) && !is_black(pdf, second));
}

TEST_F(Review, TheSecondReadingCatchesWhatTheFirstMissed) {
  const PdfDocument pdf = redacted({first, other}, {});
  ASSERT_EQ(pdf.exception, "");
  EXPECT_TRUE(is_black(pdf, padded(second, -8)));
}

TEST_F(Review, AFailureInAnyColumnLeavesNoFile) {
  const PdfDocument pdf =
      redacted({first}, {{"faces", DetectorOutput{.exception = "FaceDetector: No."}}});
  EXPECT_THAT(pdf.exception, HasSubstr("Page 1 failed. FaceDetector: No."));
  EXPECT_EQ(pdf.data.size(), 0);
}

}  // namespace
}  // namespace octavo::test

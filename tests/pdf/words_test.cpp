/// The text layer, and what else is found on a page without drawing it.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "geometry/box.hpp"
#include "octavo/pipeline.hpp"
#include "pdf/open.hpp"
#include "pdf/text_layer.hpp"
#include "support/pages.hpp"
#include "support/pdfs.hpp"

namespace octavo {
namespace {

using test::Pdf;
using test::text_at;
using testing::ElementsAre;

Document layer(const Pdf& pdf, const char* stage = "PdfToDocument", const Row& options = {}) {
  return Pipeline{Stage(stage, options)}.transform({pdf.row()}).at(0).get<Document>("document");
}
PdfContent content(const Pdf& pdf) { return open_pdf(Bytes(pdf.bytes()), "")->content(0); }

/// Resources in which the letters from "a" on stand for `codes`, in hexadecimal UTF-16.
std::string mapped_font(Pdf& pdf, const std::vector<std::string>& codes) {
  std::string map = fmt::format("begincmap {} beginbfchar ", codes.size());
  for (int letter = 'a'; const std::string& code : codes)
    map += fmt::format("<{:x}> <{}> ", letter++, code);
  return "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode " +
         pdf.stream("", map + "endbfchar endcmap") + ">>>>";
}

TEST(TextLayer, EachStageHasItsOwnUnitsAndText) {
  Pdf pdf;
  pdf.page(text_at(30, 150, "I am") + text_at(30, 100, "here")).page(text_at(30, 100, "two"));
  const Document points = layer(pdf, "PdfDataToText");
  EXPECT_EQ(points.text, "I am here");
  EXPECT_EQ(points.type, "pdf");
  const Box& narrow = points.bboxes.at(0);
  EXPECT_THAT((std::array{narrow.x, narrow.width}), ElementsAre(30, 6));
  EXPECT_NEAR(narrow.y, 42, 1);
  EXPECT_EQ(narrow.angle, 0);
  EXPECT_EQ(narrow.score, 1);

  EXPECT_EQ(layer(pdf, "PdfDataToDocument", {{"resolution", 144}}).bboxes.at(1).x, 84);
  EXPECT_EQ(Pipeline{Stage("PdfDataToDocument", {})}.transform({pdf.row()}).size(), 2);
  EXPECT_EQ(layer(pdf).text, "I am\nhere");
  EXPECT_EQ(layer(pdf).bboxes.at(0).score, 0.99);
  const Box run = layer(pdf, "PdfToDocument", {{"splitWords", false}}).bboxes.at(0);
  EXPECT_EQ(run.text, "I am");
  EXPECT_EQ(run.width, 100);
}

TEST(TextLayer, BoxesHoldTheirInkAtAnyAngleOnAnyPage) {
  for (const int rotate : {0, 90, 180, 270}) {
    for (const int angle : {0, 3, 45, 90, 150, 180, 270}) {
      const Point along = direction(-angle);
      Pdf pdf;
      pdf.page(fmt::format("{0:f} {1:f} {2:f} {0:f} 150 100 cm ", along.x, along.y, -along.y) +
                   text_at(0, 0, "Jumpy fig"),
               fmt::format("/Rotate {}/CropBox[70 20 250 190]/UserUnit 1.5", rotate));
      const Row row = Pipeline{Stage("PdfToDocument", {{"resolution", 96}}),
                               Stage("PdfToImage", {{"resolution", 96}})}
                          .transform({pdf.row()})[0];
      const auto& boxes = row.get<Document>("document").bboxes;
      SCOPED_TRACE(fmt::format("{} on {}", angle, rotate));
      ASSERT_EQ(row.get<Document>("document").text, "Jumpy fig");
      EXPECT_EQ(test::ink_outside(row.get<Image>("image").pixels(Channels::grey), boxes, 1), 0);
      EXPECT_NEAR(boxes[0].width, 60, 3);
      EXPECT_NEAR(boxes[0].height, 22, 4);
      EXPECT_GT(dot(direction(boxes[0].angle), direction(angle + rotate)), 0.9999);
    }
  }
}

TEST(TextLayer, SplitsWordsByWhereGlyphsLie) {
  const auto text = [](const std::string& drawn) {
    return layer(Pdf().page(drawn), "PdfDataToText").text;
  };
  EXPECT_EQ(text("BT /F 10 Tf 9 99 Td [(ker) 20 (ned) -700 (apart)] TJ ET"), "kerned apart");
  EXPECT_EQ(text(text_at(9, 99, "hyphen-") + text_at(9, 87, "ated")), "hyphen- ated");
  EXPECT_EQ(text("BT /F 10 Tf 9 99 Td ($15) Tj /F 6 Tf 4 Ts (12) Tj ET"), "$15 12");
  EXPECT_EQ(text(text_at(9, 99, "bold") + text_at(9.2, 99, "bold")), "bold");
  EXPECT_EQ(text(text_at(9, 99, "on") + text_at(400, 99, "off")), "on");
}

TEST(TextLayer, GivesWholeCharactersAndMarksThoseThatAreNone) {
  Pdf pdf;
  pdf.page(text_at(9, 99, "ab cd"), "", mapped_font(pdf, {"D835DC00", "FB01", "E000", "0001"}));
  const Document document = layer(pdf, "PdfDataToText");
  EXPECT_EQ(document.bboxes.at(0).text, "𝐀fi");
  EXPECT_EQ(document.bboxes.at(0).score, 1);
  EXPECT_EQ(document.bboxes.at(1).score, 0);
}

TEST(TextLayer, PutsRightToLeftWritingInLogicalOrder) {
  // From the left: meem, the lam-alef ligature and seen; then the brackets, and two Hebrew letters.
  const auto text = [](const std::string& drawn) {
    Pdf pdf;
    pdf.page(text_at(9, 99, drawn), "",
             mapped_font(pdf, {"0645", "06440627", "0633", "05D1", "05D0"}));
    return layer(pdf).text;
  };
  EXPECT_EQ(text("abc"), "سلام");
  EXPECT_EQ(text("de X YZ abc"), "سلام X YZ אב");
  EXPECT_EQ(text("deXabc"), "سلام X אב");
  EXPECT_EQ(text(".de 12.5 abc"), "سلام 12.5 אב.");
  EXPECT_EQ(text("\\(de\\) abc"), "سلام (אב)");
  EXPECT_EQ(text("THEY SAY de abc TOO"), "THEY SAY سلام אב TOO");
}

TEST(TextLayer, KeepsAVowelMarkWithItsLetter) {
  Pdf pdf;
  pdf.page(text_at(9, 99, "ab") + text_at(15.5, 100, "c"), "",
           mapped_font(pdf, {"0646", "0645", "064E"}));
  EXPECT_EQ(layer(pdf).text, "\u0645\u064E\u0646");
}

TEST(TextLayer, FollowsVerticalWriting) {
  const Pdf pdf = Pdf().page("BT /F 10 Tf 99 150 Td <65E5672C8A9E> Tj ET", "",
                             "/Font<</F<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/"
                             "UniJIS-UCS2-V/DescendantFonts[<</Type/Font"
                             "/Subtype/CIDFontType0/BaseFont/X/CIDSystemInfo<</Registry(Adobe)/"
                             "Ordering(Japan1)/Supplement 2>>>>]>>>>");
  const Box box = layer(pdf, "PdfDataToText").bboxes.at(0);
  EXPECT_EQ(box.text, "日本語");
  EXPECT_EQ(box.angle, 90);
  EXPECT_NEAR(box.width, 30, 3);
}

TEST(TextLayer, ReadsAndDrawsFormValues) {
  Pdf pdf;
  const auto field = [&](const char* entries) {
    return pdf.object(
               fmt::format("<</Type/Annot/Subtype/Widget/FT/Tx/DA(/Helv 10 Tf 0 g){}>>", entries)) +
           " ";
  };
  const std::string fields = field("/T(a)/V(Ada King)/Rect[100 150 200 170]") +
                             field("/T(b)/V(4711)/Rect[100 100 200 120]/Ff 16777216/MaxLen 4") +
                             field("/T(c)/V(hidden)/Rect[100 50 200 70]/F 32");
  // The content leaves its matrix changed, which must not move the fields.
  pdf.page("1 0 0 1 20 0 cm q " + text_at(0, 156, "Name"), "/Rotate 90/Annots[" + fields + "]");
  const auto file =
      open_pdf(Bytes(pdf.bytes("/AcroForm<</NeedAppearances true/Fields[" + fields + "]>>")), "");
  const PdfView view{.page = {200, 300}, .channels = Channels::grey};
  const Pixmap before = file->render(0, view);

  for (int round = 0; round < 2; ++round) {
    const Document document = words_document(file->content(0).words, {});
    EXPECT_EQ(document.text, "Name Ada King 4711");
    EXPECT_EQ(test::ink_outside(before, document.bboxes, 1), 0);
    EXPECT_GT(test::ink_outside(before, {document.bboxes.at(0)}, 1), 20);
    EXPECT_EQ(test::difference(file->render(0, view), before), 0);
  }
}

TEST(TextLayer, ReadsAndDrawsAnnotatedPagesInAnyOrder) {
  Pdf pdf;
  std::string fields;
  for (int page = 0; page < 3; ++page) {
    const std::string field = pdf.object(fmt::format(
        "<</Subtype/Widget/FT/Tx/DA(/Helv 10 Tf 0 g)/T(f{0})/V(Value{0})/Rect[100 50 200 70]>>",
        page));
    pdf.page(text_at(10, 156, "Name"), "/Annots[" + field + "]");
    fields += field + " ";
  }
  const Bytes bytes(pdf.bytes("/AcroForm<</NeedAppearances true/Fields[" + fields + "]>>"));
  const auto file = open_pdf(bytes, "");
  const PdfView view{.page = {300, 200}, .channels = Channels::grey};
  for (const int page : {0, 1, 1, 2, 0, 2, 1}) {
    EXPECT_EQ(words_document(file->content(page).words, {}).text,
              fmt::format("Name Value{}", page));
    EXPECT_EQ(test::difference(file->render(page, view), open_pdf(bytes, "")->render(page, view)),
              0);
  }
}

TEST(TextLayer, ReadsEachAnnotationOnce) {
  Pdf pdf;
  const std::string drawn =
      pdf.stream("/Subtype/Form/BBox[0 0 90 20]", text_at(0, 5, "Typed note"));
  pdf.page(text_at(10, 150, "Marked words"),
           "/Annots[<</Subtype/Highlight/Rect[10 148 82 160]/Contents(Marked words)>>"
           "<</Subtype/FreeText/Rect[10 100 100 120]/Contents(Typed note)/AP<</N " +
               drawn +
               ">>>>"
               "<</Subtype/Text/Rect[200 20 220 40]/Contents(Call\\rZo\\353)>>]");
  EXPECT_EQ(layer(pdf).text, "Marked words\nTyped note\nCall Zoë");
  EXPECT_EQ(content(pdf).words.at(2).source, PdfWord::Source::annotation);
  EXPECT_EQ(content(pdf).words.at(4).source, PdfWord::Source::comment);
}

/// A page's entries for a stamp that draws `content`, in which /I is a picture.
std::string stamped(Pdf& pdf, std::string_view content, std::string_view entries) {
  const std::string picture = pdf.image(test::noise({8, 4}, 1));
  const std::string drawn = pdf.stream(
      "/Subtype/Form/BBox[0 0 90 20]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Courier>>>>"
      "/XObject<</I " +
          picture + ">>>>",
      content);
  return fmt::format("/Annots[<</Subtype/Stamp/AP<</N {}>>{}>>]", drawn, entries);
}

TEST(TextLayer, ReadsAnnotationsOfAPageThatInheritsItsSizeAndResources) {
  Pdf pdf;
  const std::string parent =
      pdf.object("<</Type/Pages/MediaBox[0 0 900 900]/Resources<</XObject<</I " +
                 pdf.image(test::noise({8, 4}, 1)) + ">>>>>>");
  pdf.page("9 0 0 9 0 0 cm /I Do", "/Resources 99 0 R/Parent " + parent +
                                       stamped(pdf, text_at(0, 5, "Paid") + "9 0 0 9 50 0 cm /I Do",
                                               "/Rect[700 850 790 870]"));
  const PdfContent found = content(pdf);
  ASSERT_EQ(found.words.size(), 1);
  EXPECT_EQ(found.words[0].text, "Paid");
  EXPECT_EQ(found.pictures.size(), 2);
}

TEST(TextLayer, ReadsAKnownAnnotationThatIsFlaggedInvisibleIfUnknown) {
  Pdf pdf;
  pdf.page("", stamped(pdf, text_at(0, 5, "Paid"), "/Rect[10 10 100 30]/F 1"));
  EXPECT_EQ(layer(pdf).text, "Paid");
}

TEST(TextLayer, AnnotationsStayOnTheirPageThoughPagesShareContent) {
  Pdf pdf;
  const std::string shared = "/Contents " + pdf.object("[" + pdf.stream("", "0 0 9 9 re f") + "]") +
                             "/Resources " + pdf.object("<<>>");
  pdf.page("", shared + stamped(pdf, text_at(0, 5, "Paid"), "/Rect[10 10 100 30]"))
      .page("", shared);
  const auto file = open_pdf(Bytes(pdf.bytes()), "");
  EXPECT_EQ(file->content(0).words.size(), 1);
  EXPECT_EQ(file->content(1).words.size(), 0);
}

TEST(PdfPort, FindsInkThatIsNotText) {
  Pdf pdf;
  const std::string form =
      pdf.stream("/Subtype/Form/BBox[0 0 99 99]/Matrix[2 0 0 2 0 0]/Resources<</XObject<</I " +
                     pdf.image(test::noise({8, 4}, 1)) + ">>>>",
                 "0 0 10 99 re W n 20 0 0 10 0 0 cm /I Do");
  pdf.page(
      "q 1 0 0 1 100 50 cm /X Do Q 0 0 300 1 re f 5 5 m 5 150 l S "
      "200 150 m 205 160 l 210 150 l f 212 150 m 215 160 218 160 220 150 c f 3 Tr " +
          text_at(9, 9, "ocr"),
      "", "/XObject<</X " + form + ">>");
  const PdfContent found = content(pdf);
  EXPECT_TRUE(found.words.at(0).invisible);
  ASSERT_EQ(found.pictures.size(), 1);
  EXPECT_EQ(found.pictures[0].visible, (Bounds{100, 130, 120, 150}));
  EXPECT_EQ(found.pictures[0].matrix(Point{8, 4}), (Point{140, 150}));
  ASSERT_EQ(found.drawings.size(), 1);
  EXPECT_EQ(found.drawings[0].bounds, (Bounds{200, 40, 220, 50}));
  EXPECT_EQ(found.drawings[0].filled, 2);
  EXPECT_FALSE(found.page.blank);
  EXPECT_TRUE(content(Pdf().page("")).page.blank);
}

TEST(PdfPort, NoticesAPictureThatIsPaintedAsAPattern) {
  Pdf pdf;
  const std::string pattern = pdf.stream(
      "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 300 200]/XStep 300/YStep "
      "200/Resources<</XObject<</I " +
          pdf.image(test::noise({8, 4}, 1)) + ">>>>",
      "300 0 0 200 0 0 cm /I Do");
  pdf.page("/Pattern cs /P scn 0 0 300 200 re f", "", "/Pattern<</P " + pattern + ">>");
  EXPECT_TRUE(content(pdf).drawings.at(0).pattern);
}

}  // namespace
}  // namespace octavo

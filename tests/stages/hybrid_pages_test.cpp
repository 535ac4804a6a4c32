/// PdfEmbeddedImages, PdfMergeImageText and DocumentDelta.
#include <gmock/gmock.h>

#include "imaging/resize.hpp"
#include "octavo/describe.hpp"
#include "octavo/pipeline.hpp"
#include "support/goldens.hpp"
#include "support/pdfs.hpp"
#include "text/layout.hpp"
#include "text/merge.hpp"

namespace octavo {
namespace {

using test::difference;
using test::noise;
using test::Pdf;
using test::text_at;
using testing::ElementsAre;
using testing::HasSubstr;

/// Reads "seen" in the top left quarter of a picture, and fails on one that is square.
struct FakeOcr {
  static auto describe() {
    return Describe<FakeOcr>("FakeOcr", Group::recognize, "")
        .reads<Image>("image")
        .writes<Document>("image_text");
  }
  static Document apply(const Call& call) {
    const auto [width, height] = call.input<Image>().size();
    if (width == height) throw Error("Square.");
    return plain_document({{"seen", 0.9, 0, 0, width / 2, height / 2}});
  }
};

Pdf with_picture(const Pixmap& pixels, const std::string& content, std::string_view entries = "") {
  Pdf pdf;
  const std::string square = pdf.image(noise({70, 70}, 1));
  return pdf.page(content, entries,
                  "/XObject<</Square " + square + "/I " + pdf.image(pixels) + ">>");
}

std::vector<Row> pictures(const Pdf& pdf, Row options = {}) {
  options.set("resolution", 72);
  return Pipeline{Stage("PdfToDocument", {}), Stage("PdfEmbeddedImages", options)}.transform(
      {pdf.row()});
}

/// The two readers have different resolutions, which wiring reconciles.
Row merged(const Pdf& pdf, Row options = {}) {
  options.set("outputCol", "merged");
  const auto rows =
      Pipeline{Stage("PdfToDocument", {{"resolution", 72}}), Stage("PdfEmbeddedImages", {}),
               FakeOcr{}, Stage("PdfMergeImageText", options), Stage("DocumentDelta", {})}
          .transform({pdf.row()});
  EXPECT_EQ(rows.size(), 1);
  return rows.at(0);
}

const std::string kPlaced = "q 48 0 0 24 100 50 cm /I Do Q ";

TEST(PdfEmbeddedImages, GivesStoredPixelsAsThePageShowsThem) {
  const Pixmap stored = noise({120, 60}, 3);
  const Row plain = pictures(with_picture(stored, kPlaced)).at(0);
  EXPECT_EQ(difference(plain.get<Image>("image").pixels(Channels::rgb), stored), 0);
  EXPECT_EQ(plain.get<ImagePlacement>("placement").box, (Box{"", 1, 100, 126, 48, 24}));
  EXPECT_NEAR(plain.get<ImagePlacement>("placement").effectiveResolution, 180, 1e-6);

  const Row turn = pictures(with_picture(stored, "-48 0 0 24 148 50 cm /I Do", "/Rotate 90")).at(0);
  EXPECT_EQ(difference(turn.get<Image>("image").pixels(Channels::rgb), turned(mirrored(stored), 1)),
            0);
  EXPECT_EQ(turn.get<ImagePlacement>("placement").box, (Box{"", 1, 50, 100, 24, 48}));
}

TEST(PdfEmbeddedImages, ReadsStencilsAndPicturesInAnnotations) {
  Pdf pdf;
  const std::string stencil = pdf.stream("/Subtype/Image/ImageMask true/Width 8/Height 1", "\x0F");
  const std::string drawn = pdf.stream(
      "/Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</I " + stencil + ">>>>", "/I Do");
  pdf.page("", "/Annots[<</Subtype/Stamp/Rect[10 10 90 20]/AP<</N " + drawn + ">>>>]");
  const Row row = pictures(pdf, {{"minPixels", 0}, {"minEffectiveResolution", 0}}).at(0);
  const Pixmap pixels = row.get<Image>("image").pixels(Channels::grey);
  EXPECT_THAT(std::vector(pixels.row(0), pixels.row(1)),
              ElementsAre(0, 0, 0, 0, 255, 255, 255, 255));
  EXPECT_EQ(row.get<ImagePlacement>("placement").box, (Box{"", 1, 10, 180, 80, 10}));
}

TEST(PdfEmbeddedImages, ChoosesAndEnlargesPictures) {
  const Pdf pdf = with_picture(noise({120, 60}, 1), kPlaced + "200 0 0 200 0 0 cm /Square Do");
  EXPECT_EQ(pictures(pdf).size(), 2);
  const auto largest = pictures(pdf, {{"imageLimit", 1}});
  ASSERT_EQ(largest.size(), 1);
  EXPECT_EQ(largest[0].get<Image>("image").pixels(Channels::grey).size(), (Size{280, 280}));
  EXPECT_EQ(largest[0].get<ImagePlacement>("placement").scaleFactor, 4);
  EXPECT_EQ(pictures(pdf, {{"minPixels", 9000}}).at(0)["image"].exception(), kNoEmbeddedImages);
  EXPECT_EQ(pictures(pdf, {{"minPixels", 9000}, {"returnEmpty", false}}).size(), 0);
}

TEST(PdfEmbeddedImages, PassesOverAScanWithATextLayerButNotOneWithAStamp) {
  const auto skipped = [](int lines) {
    std::string content = "q 300 0 0 200 0 0 cm /I Do Q ";
    for (int i = 0; i < lines; ++i)
      content += text_at(9, 9 + 12 * i, "one two three four five six seven eight");
    return !pictures(with_picture(noise({120, 60}, 1), content)).at(0)["image"].exception().empty();
  };
  EXPECT_FALSE(skipped(1));
  EXPECT_TRUE(skipped(10));
}

TEST(PdfMergeImageText, PutsReadingsOnThePageInOneRow) {
  const Pixmap coarse = noise({96, 48}, 1);
  const Row row = merged(
      with_picture(coarse, kPlaced + "q 48 0 0 24 200 50 cm /I Do Q " + text_at(9, 180, "Title")));
  const auto& document = row.get<Document>("merged");
  EXPECT_EQ(document.text, "Title\nseen seen");
  EXPECT_EQ(document.type, "pdf+ocr");
  EXPECT_EQ(document.bboxes.at(1), (Box{"seen", 0.9, 100, 126, 24, 12}));
  EXPECT_EQ(row.get<List>("pictures").size(), 2);
  EXPECT_EQ(row.get<Document>("delta").text, "seen\nseen");

  const Row plain = merged(Pdf().page(text_at(9, 180, "Title")));
  EXPECT_EQ(plain.get<Document>("merged").type, "pdf");
  EXPECT_EQ(plain.failure(), "");
}

TEST(PdfMergeImageText, KeepsOneOfTwoReadingsThatAgree) {
  const auto text = [](const char* layer, const char* strategy) {
    const Pdf pdf = with_picture(noise({120, 60}, 1), kPlaced + text_at(100, 65, layer));
    return merged(pdf, {{"strategy", strategy}}).get<Document>("merged").text;
  };
  EXPECT_EQ(text("Sean", "text-layer-wins"), "Sean");
  EXPECT_EQ(text("Sean", "ocr-wins"), "seen");
  EXPECT_EQ(text("Sean", "union").size(), 9);
  EXPECT_EQ(text("VOID", "text-layer-wins").size(), 9);
}

TEST(PdfMergeImageText, FlagsAPictureThatFailedAndKeepsTheRest) {
  const Row row =
      merged(with_picture(noise({120, 60}, 1), kPlaced + "50 0 0 50 0 0 cm /Square Do"));
  EXPECT_EQ(row.get<Document>("merged").text, "seen");
  EXPECT_THAT(row.get<Document>("merged").exception, HasSubstr("Square."));
  EXPECT_THAT(row.get<Document>("delta").exception, HasSubstr("Square."));
}

TEST(Merge, AStrayMarkAccountsForNoWord) {
  EXPECT_TRUE(accounts_for("Total: 12", "tötal"));
  EXPECT_TRUE(accounts_for("(a)", ")"));
  for (const char* stray : {"-", "t", "xy"}) {
    for (const char* word : {"Total", "5", "%"})
      EXPECT_FALSE(accounts_for(stray, word)) << stray << word;
  }
}

TEST(Merge, JoinsPiecesOfAWordButNotWords) {
  EXPECT_THAT(
      join_fragments(
          {{"voice", 0.8, 21, 0, 50, 20}, {"In", 0.9, 0, 0, 20, 20}, {"no", 1, 80, 0, 20, 20}}),
      ElementsAre(Box{"Invoice", 0.8, 0, 0, 71, 20}, Box{"no", 1, 80, 0, 20, 20}));
}

}  // namespace
}  // namespace octavo

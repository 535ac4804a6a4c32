/// Pages as pixels, and files that cannot be opened.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "imaging/codecs.hpp"
#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "pdf/open.hpp"
#include "support/files.hpp"
#include "support/pdfs.hpp"

namespace octavo {
namespace {

using test::difference;
using test::noise;
using test::Pdf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Row> read(const Row& row, double resolution = 72, const std::string& password = "") {
  return Pipeline{Stage("PdfDataToImage", {{"resolution", resolution}})}.transform(
      {row}, {.password = password});
}
Image first(const Pdf& pdf, double resolution = 72) {
  return read(pdf.row(), resolution).at(0).get<Image>("image");
}
std::string failure(std::string file) {
  const auto rows = read({{"content", Bytes(std::move(file))}});
  EXPECT_EQ(rows.size(), 1);
  return std::string(rows.at(0).failure());
}
std::vector<int> colour(const Image& image, int x, int y) {
  const Pixmap pixel = image.pixels(Channels::rgb).view(x, y, {1, 1});
  return {pixel.row(0), pixel.row(0) + 3};
}

/// Adds a page that is all `image`.
Pdf& scan(Pdf& pdf, const std::string& image, std::string_view entries = "",
          const std::string& more = "") {
  return pdf.page("q 300 0 0 200 0 0 cm /I Do Q " + more, entries, "/XObject<</I " + image + ">>");
}

TEST(PdfToImage, ShowsThePageAsAViewerDoes) {
  const Image image = first(
      Pdf().page("1 0 0 rg 100 50 10 10 re f", "/CropBox[100 50 200 100]/Rotate 90/UserUnit 3"),
      144);
  EXPECT_EQ(image.size(), (Size{300, 600}));
  EXPECT_EQ(image.resolution, 144);
  EXPECT_THAT(colour(image, 58, 58), ElementsAre(255, 0, 0));
  EXPECT_THAT(colour(image, 62, 58), ElementsAre(255, 255, 255));
  const Bytes file = image.picture().encoded();
  EXPECT_EQ(difference(ImageFile(file).decode(0), image.pixels(Channels::rgb)), 0);
}

TEST(PdfToImage, GivesAScansOwnPixels) {
  for (const int channels : {1, 3}) {
    for (const int turns : {0, 1, 2, 3}) {
      const Pixmap pixels = noise({450, 300}, channels);
      Pdf pdf;
      scan(pdf, pdf.image(pixels), fmt::format("/Rotate {}/UserUnit 2", 90 * turns),
           "3 Tr " + test::text_at(9, 9, "OCR"));
      const Image image = first(pdf, 300);
      const Pixmap own = image.picture().pixels(image.picture().detail(), Channels::native);
      EXPECT_EQ(difference(own, turned(pixels, turns)), 0) << channels << " " << turns;
    }
  }
}

TEST(PdfToImage, AppliesAScansMaskAndDrawsWhatLiesOverIt) {
  Pdf masked;
  scan(masked,
       masked.image(Pixmap({30, 20}, 1, 0), "/SMask " + masked.image(Pixmap({30, 20}, 1, 55))));
  EXPECT_THAT(colour(first(masked), 150, 100), ElementsAre(200, 200, 200));

  Pdf stamped;
  scan(stamped, stamped.image(Pixmap({30, 20}, 1, 99)), "", "0 0 1 rg 0 0 5 5 re f");
  EXPECT_EQ(first(stamped).picture().detail(), (Size{300, 200}));
  EXPECT_THAT(colour(first(stamped), 2, 198), ElementsAre(0, 0, 255));
}

TEST(PdfToImage, ReportsAScanThatCannotBeDecoded) {
  Pdf pdf;
  scan(pdf, pdf.image(noise({30, 20}, 1), "/Filter/DCTDecode"));
  EXPECT_THAT([&] { first(pdf).pixels(Channels::grey); },
              ThrowsMessage<Error>(HasSubstr("damaged")));
}

TEST(PdfToImage, ReportsALargePictureThatCannotBeDecodedWhateverElseIsDrawn) {
  const auto draw = [](const std::string& content, std::string_view filter) {
    Pdf pdf;
    pdf.page(content + test::text_at(20, 20, "Stamp"), "",
             "/XObject<</I " + pdf.image(Pixmap({30, 20}, 1, 255), filter) + ">>");
    first(pdf).pixels(Channels::grey);
  };
  const std::string whole = "q 300 0 0 200 0 0 cm /I Do Q ";
  const std::string on_tint = "q 0.8 g 0 0 300 200 re f 100 0 0 80 190 110 cm /I Do Q ";
  for (const std::string& content : {whole, on_tint}) {
    EXPECT_THAT([&] { draw(content, "/Filter/DCTDecode"); },
                ThrowsMessage<Error>(HasSubstr("damaged")));
    EXPECT_NO_THROW(draw(content, ""));
  }
  EXPECT_NO_THROW(draw("q 30 0 0 20 200 150 cm /I Do Q ", "/Filter/DCTDecode"));
}

TEST(PdfToImage, TellsAPageWhoseContentIsLostFromABlankOne) {
  const auto page_of = [](std::string_view entries, std::string_view data) {
    Pdf pdf;
    return pdf.page("", "/Contents " + pdf.stream(entries, data)).bytes();
  };
  EXPECT_THAT(failure(page_of("/Filter/FlateDecode", "rubbish")), HasSubstr("content is damaged"));
  EXPECT_EQ(failure(page_of("/Filter/FlateDecode", "")), "");
  EXPECT_EQ(failure(page_of("", "q Q")), "");

  std::string wiped = page_of("", "q Q");
  const std::size_t start = wiped.rfind('\n', wiped.rfind(" obj", wiped.find("q Q")));
  const std::size_t length = wiped.find("q Q") - start;
  wiped.replace(start + 1, length, length, '\0');
  EXPECT_THAT(failure(wiped), HasSubstr("content is damaged"));
}

TEST(PdfToImage, OffersAPosterAtASizeThatFits) {
  const Image poster = first(Pdf().page(test::text_at(9, 9, "Big"), "/UserUnit 100"), 300);
  EXPECT_EQ(poster.width, 125'000);
  EXPECT_NEAR(1.0 * poster.picture().detail().width * poster.picture().detail().height, 100e6, 1e5);
  EXPECT_THAT([&] { poster.pixels(Channels::grey); }, ThrowsMessage<Error>(HasSubstr("limit")));
  EXPECT_EQ(poster.picture().pixels({30, 20}, Channels::grey).width(), 30);
}

TEST(PdfPort, DrawsAPartOfAPageWithOrWithoutItsText) {
  const auto pdf = open_pdf(Bytes(Pdf().page(test::text_at(50, 150, "Words")).bytes()), "");
  PdfView view{.page = {600, 400}, .x = 90, .y = 80, .part = {80, 30}, .without_text = true};
  const Pixmap white(view.part, 3, 255);
  EXPECT_EQ(difference(pdf->render(0, view), white), 0);
  view.without_text = false;
  EXPECT_GT(difference(pdf->render(0, view), white), 100);
  EXPECT_EQ(
      difference(pdf->render(0, view), pdf->render(0, {.page = view.page}).view(90, 80, view.part)),
      0);
}

TEST(PdfToImage, KnowsAFileByItsContent) {
  const test::TempFolder folder;
  const Bytes png = encode(noise({7, 5}, 1), FileFormat::png);
  EXPECT_EQ(
      read(Row::from_file(folder.write("reçu 1.pdf", png.view())))[0].get<Image>("image").width, 7);
  const std::string wrapped =
      "HTTP/1.1 200 OK\r\n\r\n" + Pdf().page("").bytes() + std::string(5000, 0);
  EXPECT_EQ(read(Row::from_file(folder.write("a.png", wrapped)))[0].get<Image>("image").width, 300);
}

TEST(PdfToImage, NamesTheCauseOfEachBadFile) {
  EXPECT_THAT(failure(""), HasSubstr("empty"));
  EXPECT_THAT(failure("<html>"), HasSubstr("web page"));
  EXPECT_THAT(failure("%PDF-1.7\nrubbish\n%%EOF\n"), HasSubstr("damaged"));
  EXPECT_THAT(failure(Pdf().bytes()), HasSubstr("no pages"));
  EXPECT_THAT(failure(Pdf().page("").bytes("/NeedsRendering true/AcroForm<</XFA[]>>")),
              HasSubstr("XFA"));
  EXPECT_THAT(read(Row::from_file("/no/such.pdf"))[0].failure(), HasSubstr("No such file"));
}

TEST(PdfToImage, RefusesATruncatedFileWhereverItWasCut) {
  const std::string file = Pdf().page("").page("").bytes();
  for (std::size_t length = 9; length < file.size() - 7; length += 7) {
    ASSERT_THAT(failure(file.substr(0, length)), HasSubstr("truncated")) << length;
  }
  EXPECT_THAT(failure(file + "9 0 obj\n<</Type/Pa"), HasSubstr("truncated"));
}

TEST(PdfToImage, LosesOnlyThePageThatIsMissing) {
  std::string file = Pdf().page("").page("").page("").bytes();
  file.replace(file.find("6 0 R 8 0 R"), 5, "9 0 R");
  const auto rows = read({{"content", Bytes(file)}});
  ASSERT_EQ(rows.size(), 3);
  EXPECT_THAT(rows[1].failure(), HasSubstr("missing or damaged"));
  EXPECT_EQ(rows[2].failure(), "");
}

TEST(PdfToImage, OpensALockedFileWithItsPassword) {
  const test::TempFolder folder;
  const std::string plain = folder.write("plain.pdf", Pdf().page("", "/UserUnit 2").bytes());
  for (const char* cipher : {"256", "128 --use-aes=y"}) {
    const std::string locked = folder.path() / "locked.pdf";
    const auto command =
        fmt::format("qpdf --object-streams=generate --encrypt pässwört owner {} -- {} {}", cipher,
                    plain, locked);
    // NOLINTNEXTLINE(bugprone-command-processor): qpdf, on files of our own.
    ASSERT_EQ(std::system(command.c_str()), 0);
    const Row row = Row::from_file(locked);
    EXPECT_THAT(read(row)[0].failure(), HasSubstr("Give its password"));
    EXPECT_THAT(read(row, 72, "guess")[0].failure(), HasSubstr("password is wrong"));
    EXPECT_EQ(read(row, 72, "pässwört")[0].get<Image>("image").width, 600);
  }
}

TEST(PdfToImage, FindsAUserUnitOnALaterPageOrInAnObjectStream) {
  const test::TempFolder folder;
  Pdf pdf;
  pdf.page("").page(std::string(40'000, ' '), "/UserUnit 2");
  const std::string plain = folder.write("plain.pdf", pdf.bytes());
  const std::string packed = folder.path() / "packed.pdf";
  // NOLINTNEXTLINE(bugprone-command-processor): qpdf, on files of our own.
  ASSERT_EQ(std::system(fmt::format("qpdf --object-streams=generate {} {}", plain, packed).c_str()),
            0);
  for (const std::string& file : {plain, packed}) {
    const auto rows = read(Row::from_file(file));
    EXPECT_EQ(rows.at(0).get<Image>("image").width, 300);
    EXPECT_EQ(rows.at(1).get<Image>("image").width, 600);
  }
}

TEST(PdfDataToSingleImage, GivesThePageAskedFor) {
  const auto page = [](int number) {
    const Stage stage("PdfDataToSingleImage", {{"pageNumber", number}, {"resolution", 72}});
    return Pipeline{stage}
        .transform({Pdf().page("").page("", "/Rotate 90").row()})
        .at(0)
        .get<Image>("image");
  };
  EXPECT_EQ(page(1).size(), (Size{200, 300}));
  EXPECT_THAT(page(2).exception, HasSubstr("last page is 1"));
}

}  // namespace
}  // namespace octavo

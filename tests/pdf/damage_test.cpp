/// Streams that decode only in part, which PDFium and the image libraries would pass off as whole.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <tiffio.h>
#include <zlib.h>

#include "imaging/codecs.hpp"
#include "imaging/integrity.hpp"
#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "pdf/open.hpp"
#include "support/files.hpp"
#include "support/pdfs.hpp"

namespace octavo {
namespace {

using test::Pdf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr Size kSize{320, 200};

std::string deflated(const std::string& data, int flush = Z_FINISH) {
  std::string packed(compressBound(data.size()) + 16, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(data.data())),
                  .avail_in = static_cast<uInt>(data.size()),
                  .next_out = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_out = static_cast<uInt>(packed.size())};
  deflateInit(&stream, Z_DEFAULT_COMPRESSION);
  deflate(&stream, flush);
  deflateEnd(&stream);
  return packed.substr(0, stream.total_out);
}

std::string cut(const std::string& data) { return data.substr(0, data.size() / 2); }
/// As a bad sector leaves it.
std::string wiped(std::string data) { return data.replace(data.size() / 3, 512, 512, '\0'); }

std::string samples() {
  const Pixmap pixels = test::noise(kSize, 1);
  return {pixels.row(0), pixels.row(kSize.height)};
}
std::string coded(FileFormat format) {
  const Bytes file = encode(test::noise(kSize, 1), format);
  return std::string(file.view());
}
std::string jpeg() { return coded(FileFormat::jpeg); }

struct Tiff {
  std::string file;
  std::string strip;
};

Tiff tiff(int compression, int bits) {
  const test::TempFolder folder;
  const std::string path = folder.path() / "a";
  TIFF* file = TIFFOpen(path.c_str(), "w");
  TIFFSetField(file, TIFFTAG_IMAGEWIDTH, kSize.width);
  TIFFSetField(file, TIFFTAG_IMAGELENGTH, kSize.height);
  TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, bits);
  TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
  TIFFSetField(file, TIFFTAG_COMPRESSION, compression);
  TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, kSize.height);
  TIFFWriteEncodedStrip(file, 0, samples().data(), TIFFStripSize(file));
  const auto start = TIFFGetStrileOffset(file, 0);
  const auto length = TIFFGetStrileByteCount(file, 0);
  TIFFClose(file);
  const std::string bytes = Bytes::from_file(path).head(1 << 20);
  return {bytes, bytes.substr(start, length)};
}

std::string picture(Pdf& pdf, std::string_view entries, const std::string& data) {
  return pdf.stream(fmt::format("/Subtype/Image/Width {}/Height {}/ColorSpace/DeviceGray {}",
                                kSize.width, kSize.height, entries),
                    data);
}

std::string numbered_lines() {
  std::string content;
  for (int i = 0; i < 900; ++i)
    content += test::text_at(i % 9 * 30, 190 - 0.1 * i, std::to_string(i));
  return content;
}

Row last_row(const Pipeline& pipeline, const Pdf& pdf) {
  return pipeline.transform({pdf.row()}).back();
}

TEST(Damage, AZlibStreamMayLackItsEndButNotItsData) {
  const auto whole = [](const std::string& data) {
    return inflates_whole(data, [](std::string_view) {});
  };
  const std::string packed = deflated(numbered_lines());
  EXPECT_TRUE(whole(packed + "\r\n"));
  EXPECT_TRUE(whole(packed.substr(0, packed.size() - 4)));
  EXPECT_TRUE(whole(deflated(numbered_lines(), Z_SYNC_FLUSH)));
  for (std::size_t length = 3; length < packed.size() - 5; length += 7) {
    ASSERT_FALSE(whole(packed.substr(0, length))) << length;
    std::string changed = packed;
    changed[length] ^= 0x10;
    std::string plain;
    const bool passed = inflates_whole(changed, [&](std::string_view piece) { plain += piece; });
    ASSERT_TRUE(!passed || plain == numbered_lines()) << length;
  }
}

TEST(Damage, ContentThatBreaksOffKeepsItsWordsAndSaysSo) {
  for (const bool in_form : {false, true}) {
    Pdf pdf;
    const std::string broken = pdf.stream("/Subtype/Form/BBox[0 0 300 200]/Filter/FlateDecode",
                                          cut(deflated(numbered_lines())));
    const std::string resources = "/XObject<</X " + broken + ">>";
    pdf.page(test::text_at(9, 9, "Sound"), "", resources);
    pdf.page("/X Do", in_form ? "" : "/Contents " + broken, resources);

    const auto rows = Pipeline{Stage("PdfToDocument", {})}.transform({pdf.row()});
    EXPECT_EQ(rows.at(0).failure(), "");
    EXPECT_THAT(rows.at(1).failure(), StartsWith("PdfToDocument: The page's content is damaged"));
    EXPECT_GT(rows.at(1).get<Document>("document").bboxes.size(), 100);

    const Row read = last_row(Pipeline::built_in("read"), pdf);
    EXPECT_THAT(read.failure(), HasSubstr("content is damaged"));
    EXPECT_GT(read.get<Document>("text").bboxes.size(), 100);
    EXPECT_THAT([&] { open_pdf(Bytes(pdf.bytes()), "")->render(1, {.page = kSize}); },
                ThrowsMessage<Error>(HasSubstr("content is damaged")));
  }
}

TEST(Damage, APictureThatBreaksOffIsNotDrawnThoughItsTwinIs) {
  const std::vector<std::pair<std::string, std::string>> codings{
      {"/BitsPerComponent 8", samples()},
      {"/BitsPerComponent 8/Filter/FlateDecode", deflated(samples())},
      {"/BitsPerComponent 8/Filter/DCTDecode", jpeg()},
      {"/BitsPerComponent 8/Filter[/FlateDecode/DCTDecode]", deflated(jpeg())},
      {"/BitsPerComponent 1/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns 320>>",
       tiff(COMPRESSION_CCITTFAX4, 1).strip}};
  for (const auto& [entries, data] : codings) {
    SCOPED_TRACE(entries);
    Pdf pdf;
    const std::string resources = fmt::format("/XObject<</A {}/B {}>>", picture(pdf, entries, data),
                                              picture(pdf, entries, cut(data)));
    pdf.page("300 0 0 200 0 0 cm /A Do", "", resources);
    pdf.page("100 0 0 200 0 0 cm /A Do 1 0 0 1 1 0 cm /B Do", "", resources);
    const PdfFilePtr file = open_pdf(Bytes(pdf.bytes()), "");
    const auto refused = ThrowsMessage<Error>(HasSubstr("picture on the page is damaged"));
    EXPECT_NO_THROW(file->render(0, {.page = kSize}));
    EXPECT_THAT([&] { file->render(1, {.page = kSize}); }, refused);
    EXPECT_NO_THROW(file->picture(1, 0, {}));
    EXPECT_THAT([&] { file->picture(1, 1, {}); }, refused);
  }
}

TEST(Damage, ASmallPictureFailsTheRowButNotTheWordsAndNothingIsRedacted) {
  Pdf pdf;
  const std::string logo = picture(pdf, "/BitsPerComponent 8/Filter/DCTDecode", cut(jpeg()));
  pdf.page("q 40 0 0 25 200 150 cm /I Do Q " + test::text_at(9, 9, "Letter"), "",
           "/XObject<</I " + logo + ">>");
  const Row read = last_row(Pipeline::built_in("read"), pdf);
  EXPECT_EQ(read.get<Document>("text").text, "Letter");
  EXPECT_THAT(read.failure(), HasSubstr("picture on the page is damaged"));

  const Row redacted = last_row(
      {Stage("PdfToImage", {}), Stage("ReadPage", {}), Stage("RegexNer", {}), Stage("Redact", {})},
      pdf);
  EXPECT_THAT(redacted.failure(), HasSubstr("damaged"));
  EXPECT_EQ(redacted.get<PdfDocument>("pdf").data.size(), 0);
}

TEST(Damage, AnImageFileWithALostSectorIsRefused) {
  const auto decode = [](std::string file) { ImageFile(Bytes(std::move(file))).decode(0); };
  for (const std::string& file :
       {jpeg(), coded(FileFormat::png), tiff(COMPRESSION_CCITTFAX4, 1).file,
        tiff(COMPRESSION_JPEG, 8).file, tiff(COMPRESSION_ADOBE_DEFLATE, 8).file,
        tiff(COMPRESSION_LZW, 8).file}) {
    EXPECT_NO_THROW(decode(file));
    EXPECT_THAT([&] { decode(wiped(file)); }, ThrowsMessage<Error>(HasSubstr("damaged")))
        << file.size();
  }
  // Cameras pad their files, before the end marker and after it.
  std::string padded = jpeg();
  EXPECT_NO_THROW(decode(padded.insert(padded.size() - 2, 3000, '\0') + samples()));
}

TEST(Damage, AJpeg2000PictureNeedsItsEndMarker) {
  EXPECT_TRUE(is_whole_jpeg_2000("\xFF\x4F\xFF\x93 data \xFF\xD9\n"));
  EXPECT_FALSE(is_whole_jpeg_2000("\xFF\x4F\xFF\xD9\xFF\x93 da"));
}

}  // namespace
}  // namespace octavo

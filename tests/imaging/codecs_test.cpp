/// Image files, through DataToImage.
#include "imaging/codecs.hpp"

#include <gmock/gmock.h>
#include <png.h>
#include <tiffio.h>

#include <map>
#include <random>

#include "imaging/pictures.hpp"
#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "support/files.hpp"
#include "support/pdfs.hpp"

namespace octavo {
namespace {

using namespace std::string_literals;
using test::difference;
using test::noise;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Row> read(std::string file) {
  return Pipeline{Stage("DataToImage", {})}.transform({Row{{"content", Bytes(std::move(file))}}});
}
Image image_of(std::string file) { return read(std::move(file)).at(0).get<Image>("image"); }
std::string text_of(const Bytes& bytes) { return std::string(bytes.view()); }

std::vector<int> samples(std::string file) {
  const Pixmap pixels = image_of(std::move(file)).pixels(Channels::native).clone();
  return {pixels.row(0), pixels.row(pixels.height())};
}

/// A PNG whose rows are all `row`.
std::string png(Size size, int bits, int type, const std::string& row,
                const std::function<void(png_structp, png_infop)>& more = {}, int interlace = 0) {
  std::string file;
  png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(writer);
  const auto append = [](png_structp p, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(p))->append(data, data + count);
  };
  png_set_write_fn(writer, &file, append, [](png_structp) {});
  png_set_IHDR(writer, info, size.width, size.height, bits, type, interlace, 0, 0);
  if (more) more(writer, info);
  png_write_info(writer, info);
  if (row.empty()) {
    file += "\0\0\0\1IDAT"s;
  } else {
    for (int n = png_set_interlace_handling(writer) * size.height; n > 0; --n) {
      png_write_row(writer, reinterpret_cast<png_const_bytep>(row.data()));
    }
    png_write_end(writer, nullptr);
  }
  png_destroy_write_struct(&writer, &info);
  return file;
}

struct TiffFrame {
  Size size;
  std::string data;
  std::map<int, int> tags;
  std::function<void(TIFF*)> more;
};

/// Each frame is one strip, or one tile if it has a tile width.
std::string tiff(const std::vector<TiffFrame>& frames, const char* mode = "w") {
  const test::TempFolder folder;
  const std::string path = folder.path() / "a";
  TIFF* file = TIFFOpen(path.c_str(), mode);
  for (TiffFrame frame : frames) {
    frame.tags.insert({{TIFFTAG_IMAGEWIDTH, frame.size.width},
                       {TIFFTAG_IMAGELENGTH, frame.size.height},
                       {TIFFTAG_BITSPERSAMPLE, 8},
                       {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                       {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}});
    for (const auto& [tag, value] : frame.tags) TIFFSetField(file, tag, value);
    if (frame.more) frame.more(file);
    const bool tiled = TIFFIsTiled(file) != 0;
    const tmsize_t block = tiled ? TIFFTileSize(file) : TIFFStripSize(file);
    for (tmsize_t at = 0; at < std::ssize(frame.data); at += block) {
      (tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, at / block, &frame.data[at],
                                                             block);
    }
    TIFFWriteDirectory(file);
  }
  TIFFClose(file);
  return text_of(Bytes::from_file(path).load());
}

std::function<void(TIFF*)> alpha(std::uint16_t kind) {
  return [kind](TIFF* file) { TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &kind); };
}

const std::string kExifTurned = "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s;
const std::string kBmp = "BM\x3E\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\2\0\0\0\1\0\0\0\1\0\x18\0"s +
                         std::string(24, 0) + "\1\2\3\4\5\6\0\0"s;
const std::string kGif = "GIF89a\1\0\1\0\x80\0\0\1\2\3\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"s;

TEST(Codecs, ReadWhatTheyWrite) {
  for (const int channels : {1, 3}) {
    const Pixmap pixels = resize(noise({3, 2}, channels), {131, 77}).view(1, 1, {120, 70});
    for (const auto& [type, slack] : {std::pair{"png", 0}, {"webp", 0}, {"jpeg", 12}}) {
      const std::string file = text_of(image_from_pixels(pixels, 200, type).picture().encoded());
      const Image image = image_of(file);
      EXPECT_LE(difference(image.pixels(Channels::rgb), with_channels(pixels, Channels::rgb)),
                slack)
          << type;
      EXPECT_EQ(image.resolution, type == "webp"s ? 0 : 200);
      EXPECT_EQ(text_of(image.picture().encoded()), file);
    }
  }
  EXPECT_THAT(samples(kBmp), ElementsAre(3, 2, 1, 6, 5, 4));
  EXPECT_THAT(samples(kGif), ElementsAre(1, 2, 3));
}

TEST(Codecs, ReadEveryKindOfPng) {
  EXPECT_THAT(samples(png({3, 1}, 1, PNG_COLOR_TYPE_GRAY, "\xA0")), ElementsAre(255, 0, 255));
  EXPECT_THAT(samples(png({3, 1}, 2, PNG_COLOR_TYPE_GRAY, "\x1C")), ElementsAre(0, 85, 255));
  EXPECT_THAT(samples(png({2, 1}, 16, PNG_COLOR_TYPE_GRAY, "\x10\xFF\xF0\x01")),
              ElementsAre(16, 240));
  EXPECT_THAT(samples(png({3, 1}, 8, PNG_COLOR_TYPE_GA, "\0\0\0\x80\0\xFF"s)),
              ElementsAre(255, 127, 0));
  EXPECT_THAT(samples(png({1, 1}, 8, PNG_COLOR_TYPE_RGBA, "\xFF\0\0\x80"s)),
              ElementsAre(255, 127, 127));
  EXPECT_THAT(samples(png({2, 3}, 8, PNG_COLOR_TYPE_GRAY, "\1\2", {}, 1)),
              ElementsAre(1, 2, 1, 2, 1, 2));
  const auto palette = [](png_structp p, png_infop info) {
    const std::array<png_color, 2> colours{{{0, 0, 0}, {9, 8, 7}}};
    const png_byte clear = 0;
    png_set_PLTE(p, info, colours.data(), 2);
    png_set_tRNS(p, info, &clear, 1, nullptr);
  };
  EXPECT_THAT(samples(png({2, 1}, 4, PNG_COLOR_TYPE_PALETTE, "\x10", palette)),
              ElementsAre(9, 8, 7, 255, 255, 255));
  const auto keyed = [](png_structp p, png_infop info) {
    const png_color_16 key{.gray = 5};
    png_set_tRNS(p, info, nullptr, 0, &key);
  };
  EXPECT_THAT(samples(png({2, 1}, 8, PNG_COLOR_TYPE_GRAY, "\5\6", keyed)), ElementsAre(255, 6));
}

TEST(Codecs, ReadEveryKindOfTiff) {
  const auto one = [](const TiffFrame& frame, const char* mode = "w") {
    return samples(tiff({frame}, mode));
  };
  constexpr int kBits = TIFFTAG_BITSPERSAMPLE;
  constexpr int kSamples = TIFFTAG_SAMPLESPERPIXEL;
  constexpr int kColour = TIFFTAG_PHOTOMETRIC;
  EXPECT_THAT(one({{3, 1},
                   "\xA0",
                   {{kBits, 1}, {kColour, PHOTOMETRIC_MINISWHITE}, {TIFFTAG_COMPRESSION, 4}}}),
              ElementsAre(0, 255, 0));
  for (const char* mode : {"wl", "wb", "w8"}) {
    EXPECT_THAT(one({{2, 1}, "\xFF\x10\x01\xF0", {{kBits, 16}}}, mode), ElementsAre(16, 240));
  }
  EXPECT_THAT(one({{2, 1}, "\0\0\x40\x80"s, {{kSamples, 2}}, alpha(EXTRASAMPLE_UNASSALPHA)}),
              ElementsAre(255, 159));
  EXPECT_THAT(one({{2, 1}, "\0\0\x40\x80"s, {{kSamples, 2}}, alpha(EXTRASAMPLE_ASSOCALPHA)}),
              ElementsAre(255, 191));
  EXPECT_THAT(one({{1, 1}, "\xFF\0\0\x33"s, {{kSamples, 4}, {kColour, PHOTOMETRIC_SEPARATED}}}),
              ElementsAre(0, 204, 204));
  EXPECT_THAT(one({{2, 1},
                   "\1\2\3\4\5\6",
                   {{kSamples, 3},
                    {kColour, PHOTOMETRIC_RGB},
                    {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                    {TIFFTAG_ORIENTATION, 6}}}),
              ElementsAre(1, 3, 5, 2, 4, 6));
  const auto palette = [](TIFF* file) {
    std::array<std::uint16_t, 2> red{0, 0xFFFF};
    std::array<std::uint16_t, 2> other{0x1000, 0};
    TIFFSetField(file, TIFFTAG_COLORMAP, red.data(), other.data(), other.data());
  };
  EXPECT_THAT(one({{2, 1}, "\x80", {{kBits, 1}, {kColour, PHOTOMETRIC_PALETTE}}, palette}),
              ElementsAre(255, 0, 0, 0, 16, 16));
  const auto tiles = one({{17, 2},
                          std::string(256, 1) + std::string(256, 2),
                          {{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}}});
  EXPECT_THAT(std::vector(tiles.begin() + 15, tiles.begin() + 18), ElementsAre(1, 2, 1));
}

TEST(Codecs, GiveARowForEachPageOfATiffAndReportLostOnes) {
  const std::string file = tiff({{{2, 1}, "\1\2"},
                                 {{1, 1}, "\7", {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}},
                                 {{2, 1}, "\3\4", {{TIFFTAG_ORIENTATION, 8}}}});
  const auto rows = read(file);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].get<std::int64_t>("page"), 1);
  EXPECT_THAT(samples(text_of(rows[1].get<Image>("image").picture().encoded())), ElementsAre(4, 3));

  const auto cut = read(file.substr(0, file.size() - 60));
  ASSERT_EQ(cut.size(), 2);
  EXPECT_EQ(cut[0].failure(), "");
  EXPECT_THAT(cut[1].failure(), HasSubstr("truncated"));
}

TEST(Codecs, MakeFaxPixelsSquare) {
  const auto fax = [](double rows) {
    return image_of(tiff({{{100, 49}, std::string(4900, 9), {}, [=](TIFF* file) {
                             TIFFSetField(file, TIFFTAG_XRESOLUTION, 204.0);
                             TIFFSetField(file, TIFFTAG_YRESOLUTION, rows);
                           }}}));
  };
  EXPECT_EQ(fax(98).pixels(Channels::grey).size(), (Size{100, 102}));
  EXPECT_EQ(fax(98).resolution, 204);
  EXPECT_EQ(fax(196).size(), (Size{100, 49}));
}

TEST(Codecs, TurnAPhotoUpright) {
  const std::string plain = text_of(encode(noise({16, 8}, 3), FileFormat::jpeg));
  const Image photo =
      image_of("\xFF\xD8\xFF\xE1\0\x22"s + "Exif\0\0"s + kExifTurned + plain.substr(2));
  EXPECT_EQ(
      difference(photo.pixels(Channels::rgb), turned(image_of(plain).pixels(Channels::rgb), 1)), 0);
  EXPECT_EQ(image_of(text_of(photo.picture().encoded())).size(), (Size{8, 16}));

  const auto exif = [](png_structp p, png_infop info) {
    std::string block = kExifTurned;
    png_set_eXIf_1(p, info, block.size(), reinterpret_cast<png_bytep>(block.data()));
  };
  EXPECT_EQ(image_of(png({2, 1}, 8, PNG_COLOR_TYPE_GRAY, "\1\2", exif)).size(), (Size{1, 2}));
}

std::vector<std::string> specimens() {
  const Pixmap pixels = noise({40, 30}, 3);
  return {
      text_of(encode(pixels, FileFormat::png)),
      text_of(encode(pixels, FileFormat::jpeg)),
      text_of(encode(pixels, FileFormat::webp)),
      tiff({{{40, 30}, std::string(pixels.row(0), pixels.row(10)), {{TIFFTAG_COMPRESSION, 5}}}}),
      kBmp,
      kGif};
}

TEST(Codecs, NeverPassOffATruncatedFileAsWhole) {
  for (const std::string& file : specimens()) {
    const Pixmap whole = image_of(file).pixels(Channels::rgb);
    for (std::size_t length = file.size() - 1; length > 0; length -= 1 + length / 40) {
      const Image image = image_of(file.substr(0, length));
      if (image.exception.empty()) {
        ASSERT_EQ(difference(image.pixels(Channels::rgb), whole), 0) << file[1] << length;
      } else if (length > 100) {
        ASSERT_THAT(image.exception, HasSubstr("truncated")) << length;
      }
    }
  }
}

TEST(Codecs, GiveAnErrorOrPixelsWhateverBytesAreChanged) {
  std::mt19937 random(3);
  int refused = 0;
  for (const std::string& file : specimens()) {
    for (int round = 0; round < 100; ++round) {
      std::string changed = file;
      changed[random() % file.size()] = static_cast<char>(random());
      try {
        const Image image = image_from_bytes(Bytes(changed));
        if (1.0 * image.width * image.height > 1e6) continue;
        EXPECT_EQ(image.pixels(Channels::grey).size(), image.size());
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(Codecs, NameWhatTheyRefuse) {
  EXPECT_THAT(image_of("").exception, HasSubstr("empty"));
  EXPECT_THAT(image_of("Dear Sir").exception, HasSubstr("not a PDF, JPEG"));
  EXPECT_THAT(image_of("\0\0\0\x18"s + "ftypheic").exception, HasSubstr("HEIC"));
  EXPECT_THAT(image_of(test::Pdf().page("").bytes()).exception, HasSubstr("PdfToImage"));
  EXPECT_THAT(image_of(png({100'000, 100'000}, 8, PNG_COLOR_TYPE_RGB, "")).exception,
              HasSubstr("limit of 300 megapixels"));
}

TEST(DataToImage, TakesTheResolutionFromTheRowThenTheOptionThenTheFile) {
  const auto resolution = [](int column, int option) {
    const Row row{{"content", encode(noise({2, 2}, 1), FileFormat::png, 96)},
                  {"resolution", column}};
    return Pipeline{Stage("DataToImage", {{"resolution", option}})}
        .transform({row})[0]
        .get<Image>("image")
        .resolution;
  };
  EXPECT_EQ(resolution(100, 200), 100);
  EXPECT_EQ(resolution(0, 200), 200);
  EXPECT_EQ(resolution(0, 0), 96);
}

}  // namespace
}  // namespace octavo

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cstdarg>
#include <optional>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "imaging/formats/formats.hpp"
#include "imaging/integrity.hpp"
#include "imaging/limits.hpp"
#include "imaging/samples.hpp"

namespace octavo::formats {
namespace {

using Colour = SampleLayout::Colour;
using Alpha = SampleLayout::Alpha;

/// Some scanners end their fax data this much short of the height that they state.
constexpr int kFewLines = 16;

/// An open file, at one of its frames.
class Tiff {
 public:
  explicit Tiff(const Bytes& file) : stream_(open_stream(file)), size_(file.size()) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), INT_MAX);
    tiff_.reset(TIFFClientOpenExt(
        "", "rm", this, read, read, seek, [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return of(self).size_; }, nullptr, nullptr, options.get()));
    if (!tiff_) refuse();
  }

  TIFF* get() const { return tiff_.get(); }

  template <class T>
  T field(std::uint32_t tag, T value = {}) const {
    TIFFGetField(get(), tag, &value);
    return value;
  }

  /// libtiff patches over some faults, so what it said counts as well as what it returned.
  void check(bool succeeded) const {
    if (!succeeded || !error_.empty()) refuse();
  }
  void forget_errors() {
    error_.clear();
    overrun_ = false;
  }
  [[noreturn]] void refuse() const {
    if (overrun_) truncated("TIFF");
    damaged("TIFF", error_.empty() ? "its data cannot be decoded" : error_);
  }

 private:
  static Tiff& of(void* self) { return *static_cast<Tiff*>(self); }

  static tmsize_t read(thandle_t self, void* data, tmsize_t size) {
    const auto count = static_cast<tmsize_t>(std::fread(data, 1, size, of(self).stream_.get()));
    if (count < size) of(self).overrun_ = true;
    return count;
  }
  static toff_t seek(thandle_t self, toff_t offset, int whence) {
    std::FILE* stream = of(self).stream_.get();
    if (fseeko(stream, static_cast<off_t>(offset), whence) == 0) return ftello(stream);
    of(self).overrun_ = true;
    return -1;
  }

  static std::string formatted(const char* format, va_list arguments) {
    std::array<char, 200> text{};
    (void)std::vsnprintf(text.data(), text.size(), format, arguments);
    return text.data();
  }
  static int on_error(TIFF* tiff, void* self, const char* /*module*/, const char* format,
                      va_list arguments) {
    const std::string text = formatted(format, arguments);
    // Faxes arrive with a few bad lines, and Group 3 starts afresh on the next.
    const bool noise = tiff != nullptr && text.starts_with("Bad code word") &&
                       of(self).field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_CCITTFAX3;
    if (!noise && of(self).error_.empty()) of(self).error_ = text;
    if (text.starts_with("Too large strip byte count")) of(self).overrun_ = true;
    return 1;
  }
  static int on_warning(TIFF* tiff, void* self, const char* /*module*/, const char* format,
                        va_list arguments) {
    const std::string text = formatted(format, arguments);
    if (tiff != nullptr && of(self).tiff_ && of(self).tells_of_loss(text)) of(self).error_ = text;
    return 1;
  }
  bool tells_of_loss(std::string_view warning) const {
    const auto number_after = [&](std::string_view words) {
      const std::string_view rest = warning.substr(warning.find(words) + words.size());
      std::int64_t number = 0;
      std::from_chars(rest.data(), rest.data() + rest.size(), number);
      return number;
    };
    if (warning.starts_with("Premature EOL at line") ||
        warning.starts_with("Line length mismatch at line")) {
      // Group 4 never finds its place again.
      const std::uint32_t rows = std::min(field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                                          field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, INT_MAX));
      return field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_CCITTFAX4 &&
             number_after("at line ") + kFewLines < rows;
    }
    if (warning.starts_with("Corrupt JPEG data: ")) {
      return warning.find("extraneous") == std::string_view::npos ||
             number_after("data: ") > kMostStrayJpegBytes;
    }
    return warning.starts_with("Premature EOF") || warning.starts_with("Discarding");
  }

  Stream stream_;
  std::uint64_t size_;
  std::string error_;
  bool overrun_ = false;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

int side(const Tiff& tiff, std::uint32_t tag, std::uint32_t fallback = 0) {
  return static_cast<int>(std::min<std::uint32_t>(tiff.field(tag, fallback), INT_MAX));
}

FrameInfo describe_frame(const Tiff& tiff) {
  FrameInfo frame{
      .size = {side(tiff, TIFFTAG_IMAGEWIDTH), side(tiff, TIFFTAG_IMAGELENGTH)},
      .orientation = Orientation::from_exif(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)),
      .offset = TIFFCurrentDirOffset(tiff.get())};
  const auto unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  if (unit != RESUNIT_NONE) {
    const double scale = unit == RESUNIT_CENTIMETER ? 2.54 : 1;
    frame.x_resolution = tiff.field<float>(TIFFTAG_XRESOLUTION) * scale;
    frame.y_resolution = tiff.field<float>(TIFFTAG_YRESOLUTION) * scale;
  }
  return frame;
}

std::vector<std::array<std::uint8_t, 4>> palette_of(const Tiff& tiff, int bits) {
  std::array<std::uint16_t*, 3> maps{};
  if (TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) == 0) return {};
  std::vector<std::array<std::uint8_t, 4>> palette(1U << bits, {0, 0, 0, 255});
  // Old writers store 8-bit values where 16 bits are due.
  const bool wide = std::ranges::any_of(maps, [&](const std::uint16_t* map) {
    return *std::max_element(map, map + palette.size()) > 255;
  });
  for (std::size_t i = 0; i < palette.size(); ++i) {
    for (std::size_t c = 0; c < 3; ++c) palette[i][c] = maps[c][i] >> (wide ? 8 : 0);
  }
  return palette;
}

/// Nothing for the rare layouts, which libtiff's own slower conversion handles.
std::optional<SampleLayout> layout_of(const Tiff& tiff) {
  SampleLayout layout{.samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1),
                      .bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)};
  const bool packed = layout.samples == 1 && layout.bits <= 8 && 8 % layout.bits == 0;
  const bool planar = layout.samples > 1 &&
                      tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  if (planar || (!packed && layout.bits != 8 && layout.bits != 16)) return {};

  int colours = 1;
  switch (tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE)) {
    case PHOTOMETRIC_MINISWHITE:
      layout.inverted = true;
      break;
    case PHOTOMETRIC_MINISBLACK:
      break;
    case PHOTOMETRIC_PALETTE:
      if (!packed) return {};
      layout.palette = palette_of(tiff, layout.bits);
      break;
    case PHOTOMETRIC_YCBCR:
      if (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG) return {};
      TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
      [[fallthrough]];
    case PHOTOMETRIC_RGB:
      layout.colour = Colour::rgb;
      colours = 3;
      break;
    case PHOTOMETRIC_SEPARATED:
      layout.colour = Colour::cmyk;
      colours = 4;
      break;
    default:
      return {};
  }
  if (layout.samples < colours) return {};

  std::uint16_t count = 0;
  std::uint16_t* extras = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &extras);
  if (count > 0 && layout.samples > colours) {
    if (*extras == EXTRASAMPLE_ASSOCALPHA) layout.alpha = Alpha::premultiplied;
    if (*extras == EXTRASAMPLE_UNASSALPHA) layout.alpha = Alpha::straight;
  }
  return layout;
}

/// libtiff stops inflating once a strip or tile is full, and so never meets its checksum.
void check_deflate(const Tiff& tiff) {
  const auto coding = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if ((coding != COMPRESSION_ADOBE_DEFLATE && coding != COMPRESSION_DEFLATE) ||
      tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB) {
    return;
  }
  TIFF* file = tiff.get();
  const bool tiled = TIFFIsTiled(file) != 0;
  const std::uint32_t count = tiled ? TIFFNumberOfTiles(file) : TIFFNumberOfStrips(file);
  const tmsize_t most = 2 * (tiled ? TIFFTileSize(file) : TIFFStripSize(file)) + 1024;
  for (std::uint32_t index = 0; index < count; ++index) {
    std::string data(std::min<std::uint64_t>(TIFFGetStrileByteCount(file, index), most), '\0');
    (tiled ? TIFFReadRawTile : TIFFReadRawStrip)(file, index, data.data(), std::ssize(data));
    tiff.check(inflates_whole(data, [](std::string_view) {}));
  }
}

/// Reads strips or tiles.
Pixmap read_blocks(const Tiff& tiff, Size size, const RowConverter& convert) {
  TIFF* file = tiff.get();
  const bool tiled = TIFFIsTiled(file) != 0;
  const Size block =
      tiled ? Size{side(tiff, TIFFTAG_TILEWIDTH), side(tiff, TIFFTAG_TILELENGTH)}
            : Size{size.width, std::min(size.height, side(tiff, TIFFTAG_ROWSPERSTRIP, INT_MAX))};
  check_pixels(block.width, block.height);
  const tmsize_t stride = tiled ? TIFFTileRowSize(file) : TIFFScanlineSize(file);
  tiff.check(stride > 0 && stride <= INT_MAX / block.height);
  const tmsize_t length = stride * block.height;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> data(
      static_cast<std::uint8_t*>(std::calloc(length, 1)), std::free);
  if (!data) throw std::bad_alloc();

  Pixmap pixels(size, convert.channels());
  std::uint32_t index = 0;
  for (int top = 0; top < size.height; top += block.height) {
    for (int left = 0; left < size.width; left += block.width) {
      tiff.check((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file, index++, data.get(),
                                                                      length) > 0);
      Pixmap part = pixels.view(left, top, block);
      for (int y = 0; y < part.height(); ++y) {
        convert(data.get() + y * stride, part.row(y), part.width());
      }
    }
  }
  return pixels;
}

Pixmap read_as_rgba(const Tiff& tiff, Size size) {
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageOK(tiff.get(), reason.data()) == 0) {
    fail("This kind of TIFF is not read ({}). Save it with 8 or 16 bits a sample.", reason.data());
  }
  const auto rgba = std::make_unique_for_overwrite<std::uint32_t[]>(
      static_cast<std::size_t>(size.width) * size.height);
  // Asking for the file's own orientation leaves the rows as they are stored.
  const int as_stored = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  tiff.check(TIFFReadRGBAImageOriented(tiff.get(), size.width, size.height, rgba.get(), as_stored,
                                       1) != 0);
  const RowConverter convert({.colour = Colour::rgb, .samples = 4, .alpha = Alpha::premultiplied});
  return convert(reinterpret_cast<std::uint8_t*>(rgba.get()), size, std::size_t{4} * size.width);
}

}  // namespace

std::vector<FrameInfo> tiff_frames(const Bytes& file) {
  Tiff tiff(file);
  std::vector<FrameInfo> frames;
  const FrameInfo first = describe_frame(tiff);
  for (int seen = 1;; ++seen) {
    check_pages(seen);
    const auto role = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    const bool thumbnail = (role & FILETYPE_REDUCEDIMAGE) != 0 && (role & FILETYPE_PAGE) == 0;
    if (!thumbnail && (role & FILETYPE_MASK) == 0) frames.push_back(describe_frame(tiff));
    if (TIFFLastDirectory(tiff.get()) != 0) break;
    tiff.forget_errors();
    if (TIFFReadDirectory(tiff.get()) == 0) {
      frames.push_back({.fault = "The TIFF file is truncated or damaged: this page, and any that "
                                 "followed it, are lost. Copy or download it again."});
      break;
    }
  }
  if (frames.empty()) frames.push_back(first);
  return frames;
}

Pixmap decode_tiff(const Bytes& file, const FrameInfo& frame) {
  Tiff tiff(file);
  if (TIFFCurrentDirOffset(tiff.get()) != frame.offset &&
      TIFFSetSubDirectory(tiff.get(), frame.offset) == 0) {
    tiff.refuse();
  }
  tiff.forget_errors();  // Those so far were of tags that could be done without.
  const Size size = describe_frame(tiff).size;
  check_pixels(size.width, size.height);
  if (tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT) == SAMPLEFORMAT_IEEEFP) {
    fail("A TIFF of floating-point samples is not read. Save it with 8 or 16 bits a sample.");
  }
  auto layout = layout_of(tiff);
  Pixmap pixels =
      layout ? read_blocks(tiff, size, RowConverter(*std::move(layout))) : read_as_rgba(tiff, size);
  check_deflate(tiff);
  return pixels;
}

void check_tiff(const Bytes& file) {
  Tiff tiff(file);
  tiff.forget_errors();
  const Size size = describe_frame(tiff).size;
  check_pixels(size.width, 1);
  std::vector<std::uint8_t> row(TIFFScanlineSize(tiff.get()));
  for (int y = 0; y + kFewLines < size.height; ++y) {
    tiff.check(TIFFReadScanline(tiff.get(), row.data(), y) > 0);
  }
}

}  // namespace octavo::formats

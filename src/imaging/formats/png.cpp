#include <png.h>

#include <cmath>
#include <string>

#include "base/fail.hpp"
#include "imaging/formats/formats.hpp"
#include "imaging/limits.hpp"
#include "imaging/samples.hpp"

namespace octavo::formats {
namespace {

constexpr double kInchesPerMetre = 1 / 0.0254;

void ignore(png_structp /*png*/, const char* /*warning*/) {}

struct Reader {
  Stream stream;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, stream.get(), refuse, ignore);
  png_infop info = png_create_info_struct(png);

  explicit Reader(const Bytes& file) : stream(open_stream(file)) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

  Size read_header() {  // NOLINT(readability-make-member-function-const)
    png_init_io(png, stream.get());
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Text and colour profiles are not used, so they are not inflated.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER,
                                reinterpret_cast<png_const_bytep>("iCCP\0iTXt\0zTXt"), 3);
    png_read_info(png, info);
    return {static_cast<int>(png_get_image_width(png, info)),
            static_cast<int>(png_get_image_height(png, info))};
  }

  [[noreturn]] static void refuse(png_structp png, const char* cause) {
    if (std::feof(static_cast<std::FILE*>(png_get_error_ptr(png))) != 0) truncated("PNG");
    damaged("PNG", cause);
  }
};

/// Tells libpng what to leave to RowConverter, which is faster at unpacking.
SampleLayout choose_layout(png_structp png, png_infop info) {
  SampleLayout layout;
  png_bytep alphas = nullptr;
  int alpha_count = 0;
  const bool keyed = png_get_tRNS(png, info, &alphas, &alpha_count, nullptr) != 0;
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
    png_colorp colours = nullptr;
    int count = 0;
    png_get_PLTE(png, info, &colours, &count);
    for (int i = 0; i < count; ++i) {
      const std::uint8_t alpha = i < alpha_count ? alphas[i] : 255;
      layout.palette.push_back({colours[i].red, colours[i].green, colours[i].blue, alpha});
    }
  } else if (keyed) {
    png_set_expand(png);
  }
  png_set_strip_16(png);
  png_read_update_info(png, info);
  layout.bits = png_get_bit_depth(png, info);
  layout.samples = png_get_channels(png, info);
  if (layout.samples >= 3) layout.colour = SampleLayout::Colour::rgb;
  if (layout.samples % 2 == 0) layout.alpha = SampleLayout::Alpha::straight;
  return layout;
}

struct Writer {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, const char* cause) { fail("Cannot write PNG: {}.", cause); }, ignore);
  png_infop info = png_create_info_struct(png);

  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { png_destroy_write_struct(&png, &info); }
};

}  // namespace

std::vector<FrameInfo> png_frames(const Bytes& file) {
  Reader reader(file);
  FrameInfo frame{.size = reader.read_header()};
  png_uint_32 x = 0;
  png_uint_32 y = 0;
  int unit = 0;
  if (png_get_pHYs(reader.png, reader.info, &x, &y, &unit) != 0 && unit == PNG_RESOLUTION_METER) {
    frame.x_resolution = x / kInchesPerMetre;
    frame.y_resolution = y / kInchesPerMetre;
  }
  png_bytep exif = nullptr;
  png_uint_32 length = 0;
  if (png_get_eXIf_1(reader.png, reader.info, &length, &exif) != 0) {
    read_exif({reinterpret_cast<const char*>(exif), length}, frame);
  }
  return {frame};
}

Pixmap decode_png(const Bytes& file, const FrameInfo& /*frame*/) {
  Reader reader(file);
  const Size size = reader.read_header();
  check_pixels(size.width, size.height);
  const int passes = png_set_interlace_handling(reader.png);
  const RowConverter convert(choose_layout(reader.png, reader.info));

  // Only an interlaced file needs all its rows at once.
  const std::size_t length = png_get_rowbytes(reader.png, reader.info);
  const std::size_t stride = passes > 1 ? length : 0;
  const auto rows = std::make_unique_for_overwrite<png_byte[]>(length + stride * size.height);
  Pixmap pixels(size, convert.channels());
  for (int pass = 1; pass <= passes; ++pass) {
    for (int y = 0; y < size.height; ++y) {
      png_read_row(reader.png, &rows[y * stride], nullptr);
      if (pass == passes) convert(&rows[y * stride], pixels.row(y), size.width);
    }
  }
  return pixels;
}

Bytes encode_png(const Pixmap& pixels, int resolution) {
  const Writer writer;
  png_structp png = writer.png;
  std::string bytes;
  const auto append = [](png_structp self, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(reinterpret_cast<char*>(data), count);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_IHDR(png, writer.info, pixels.width(), pixels.height(), 8,
               pixels.channels() == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (resolution > 0) {
    const auto per_metre = static_cast<png_uint_32>(std::lround(resolution * kInchesPerMetre));
    png_set_pHYs(png, writer.info, per_metre, per_metre, PNG_RESOLUTION_METER);
  }
  // These files mostly pass between programs, so speed counts for more than size.
  png_set_filter(png, 0, PNG_FILTER_UP);
  png_set_compression_level(png, 2);
  png_write_info(png, writer.info);
  for (int y = 0; y < pixels.height(); ++y) png_write_row(png, pixels.row(y));
  png_write_end(png, nullptr);
  return Bytes(std::move(bytes));
}

}  // namespace octavo::formats

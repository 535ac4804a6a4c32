#include <array>
#include <cstdio>  // Before jpeglib.h, which needs it.
#include <string>
#include <utility>

// clang-format off
#include <jpeglib.h>

#include <jerror.h>
// clang-format on

#include "base/fail.hpp"
#include "imaging/formats/formats.hpp"
#include "imaging/limits.hpp"
#include "imaging/samples.hpp"

namespace octavo::formats {
namespace {

/// Encoders write about ten. Thousands would make a small file take minutes.
constexpr int kMaxScans = 200;

std::string last_message(j_common_ptr codec) {
  std::array<char, JMSG_LENGTH_MAX> text{};
  codec->err->format_message(codec, text.data());
  return text.data();
}

class Reader {
 public:
  explicit Reader(const Bytes& file) : stream_(open_stream(file)) {
    jpeg.err = jpeg_std_error(&errors_);
    jpeg.client_data = this;
    errors_.error_exit = refuse;
    errors_.emit_message = warn;
    jpeg_create_decompress(&jpeg);
    progress_.progress_monitor = count_scans;
    jpeg.progress = &progress_;
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { jpeg_destroy_decompress(&jpeg); }

  Size read_header() {
    jpeg_stdio_src(&jpeg, stream_.get());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
    several_scans_ = jpeg_has_multiple_scans(&jpeg) != 0;
    return {static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height)};
  }

  /// After the last row. Zeros that pad the file are not stray.
  void check_end() {
    if (several_scans_) return;  // They were read to the end marker before the first row.
    int stray = 0;
    for (int last = 0; jpeg.unread_marker == 0 && !ended_;) {
      if (jpeg.src->bytes_in_buffer == 0) jpeg.src->fill_input_buffer(&jpeg);
      --jpeg.src->bytes_in_buffer;
      const int byte = *jpeg.src->next_input_byte++;
      const bool padding = byte == 0 || byte == 0xFF;
      if (std::exchange(last, byte) == 0xFF && !padding) return;
      if (!padding && ++stray > kMostStrayJpegBytes) damaged("JPEG", "its data outlasts its rows");
    }
  }

  jpeg_decompress_struct jpeg{};

 private:
  static Reader& of(j_common_ptr codec) { return *static_cast<Reader*>(codec->client_data); }

  [[noreturn]] static void refuse(j_common_ptr codec) {
    if (of(codec).ended_) truncated("JPEG");
    damaged("JPEG", last_message(codec));
  }

  /// libjpeg only warns of lost data, and fills the gap with grey. A single scan that lacks
  /// nothing but its end marker is whole.
  static void warn(j_common_ptr codec, int /*level*/) {
    const int code = codec->err->msg_code;
    Reader& reader = of(codec);
    if (code == JWRN_JPEG_EOF) reader.ended_ = true;
    const bool astray = code == JWRN_EXTRANEOUS_DATA && reader.jpeg.input_scan_number > 0 &&
                        codec->err->msg_parm.i[0] > kMostStrayJpegBytes;
    if (astray || (reader.ended_ && (reader.several_scans_ || reader.jpeg.arith_code != 0)) ||
        code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
      refuse(codec);
    }
  }

  static void count_scans(j_common_ptr codec) {
    if (of(codec).jpeg.input_scan_number > kMaxScans) {
      fail("The JPEG file is past the limit of {} progressive scans.", kMaxScans);
    }
  }

  Stream stream_;
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  bool several_scans_ = false;
  bool ended_ = false;
};

/// Collects what libjpeg writes.
struct Destination : jpeg_destination_mgr {
  std::string bytes;

  Destination() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr jpeg) {
      auto& self = *static_cast<Destination*>(jpeg->dest);
      self.bytes.resize(self.bytes.size() - self.free_in_buffer);
    };
  }

  static boolean grow(j_compress_ptr jpeg) {
    auto& self = *static_cast<Destination*>(jpeg->dest);
    const std::size_t used = self.bytes.size();
    self.bytes.resize(2 * used + 65536);
    self.next_output_byte = reinterpret_cast<JOCTET*>(&self.bytes[used]);
    self.free_in_buffer = self.bytes.size() - used;
    return TRUE;
  }
};

}  // namespace

std::vector<FrameInfo> jpeg_frames(const Bytes& file) {
  Reader reader(file);
  FrameInfo frame{.size = reader.read_header()};
  const auto& jpeg = reader.jpeg;
  if (jpeg.density_unit != 0) {
    const double unit = jpeg.density_unit == 2 ? 2.54 : 1;
    frame.x_resolution = jpeg.X_density * unit;
    frame.y_resolution = jpeg.Y_density * unit;
  }
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (!data.starts_with("Exif")) continue;
    read_exif(data, frame);
    break;
  }
  return {frame};
}

Pixmap decode_jpeg(const Bytes& file, const FrameInfo& /*frame*/) {
  Reader reader(file);
  const Size size = reader.read_header();
  check_pixels(size.width, size.height);
  auto& jpeg = reader.jpeg;
  jpeg_start_decompress(&jpeg);
  const bool cmyk = jpeg.out_color_space == JCS_CMYK;
  if (!cmyk && jpeg.output_components != 1 && jpeg.output_components != 3) {
    damaged("JPEG", "its colour space is unknown");
  }

  // Viewers follow Photoshop, which stores inks inverted.
  const RowConverter from_cmyk(
      {.colour = SampleLayout::Colour::cmyk, .samples = 4, .inverted = true});
  std::vector<std::uint8_t> inks(cmyk ? std::size_t{4} * size.width : 0);
  Pixmap pixels(size, cmyk ? 3 : jpeg.output_components);
  for (int y = 0; y < size.height; ++y) {
    JSAMPROW row = cmyk ? inks.data() : pixels.row(y);
    jpeg_read_scanlines(&jpeg, &row, 1);
    if (cmyk) from_cmyk(row, pixels.row(y), size.width);
  }
  reader.check_end();
  return pixels;
}

void check_jpeg(const Bytes& file) {
  Reader reader(file);
  try {
    reader.read_header();
  } catch (const Error&) {
    return;  // Another decoder may know better, and will say if it does not.
  }
  auto& jpeg = reader.jpeg;
  jpeg.scale_denom = 8;  // Every coefficient is still read.
  jpeg_start_decompress(&jpeg);
  std::vector<JSAMPLE> samples(std::size_t{jpeg.output_width} * jpeg.output_components);
  for (JSAMPROW row = samples.data(); jpeg.output_scanline < jpeg.output_height;) {
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  reader.check_end();
}

Bytes encode_jpeg(const Pixmap& pixels, int resolution) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr codec) {
    fail("Cannot write JPEG: {}.", last_message(codec));
  };
  jpeg_create_compress(&jpeg);
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner(
      &jpeg, jpeg_destroy_compress);
  Destination destination;
  jpeg.dest = &destination;
  jpeg.image_width = pixels.width();
  jpeg.image_height = pixels.height();
  jpeg.input_components = pixels.channels();
  jpeg.in_color_space = pixels.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 90, TRUE);
  if (resolution > 0) {
    jpeg.density_unit = 1;
    jpeg.X_density = jpeg.Y_density = resolution;
  }
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < pixels.height(); ++y) {
    auto* row = const_cast<JSAMPROW>(pixels.row(y));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  destination.bytes.shrink_to_fit();
  return Bytes(std::move(destination.bytes));
}

}  // namespace octavo::formats

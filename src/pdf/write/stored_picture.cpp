#include "pdf/write/stored_picture.hpp"

#include <functional>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "imaging/codecs.hpp"

namespace octavo::pdf {
namespace {

using Coding = StoredPicture::Coding;

/// In text and drawings, far more than this share of the pixels repeat their neighbour.
constexpr double kLeastRepeats = 0.8;

std::size_t big_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  if (at + count > bytes.size()) fail("The picture is truncated.");
  std::size_t value = 0;
  for (const char byte : bytes.substr(at, count))
    value = value << 8U | static_cast<std::uint8_t>(byte);
  return value;
}

/// Visits each segment of a JPEG with its marker. A scan's segment includes its coded data.
void for_each_segment(std::string_view jpeg,
                      const std::function<void(std::size_t marker, std::string_view)>& visit) {
  constexpr std::size_t kEnd = 0xFFD9;
  constexpr std::size_t kScan = 0xFFDA;
  if (big_endian(jpeg, 0, 2) != 0xFFD8) fail("The picture is no JPEG.");
  for (std::size_t at = 2; at < jpeg.size();) {
    const std::size_t marker = big_endian(jpeg, at, 2);
    if (marker == kEnd) return;
    if (marker < 0xFF01 || marker == 0xFFFF) {  // Padding.
      ++at;
      continue;
    }
    std::size_t end = at + 2 + big_endian(jpeg, at + 2, 2);
    // In coded data, 0xFF is followed by 0 or by the number of a restart.
    for (; marker == kScan && (end = jpeg.find('\xFF', end)) < jpeg.size() - 1; end += 2) {
      const std::size_t next = big_endian(jpeg, end + 1, 1);
      if (next != 0 && (next & 0xF8U) != 0xD0) break;
    }
    visit(marker, jpeg.substr(at, end - at));
    at = end;
  }
}

std::optional<StoredPicture> from_jpeg(std::string_view jpeg) {
  std::optional<StoredPicture> picture;
  for_each_segment(jpeg, [&](std::size_t marker, std::string_view segment) {
    // Baseline, extended and progressive: PDF has no arithmetic coding.
    if (marker < 0xFFC0 || marker > 0xFFC2 || big_endian(segment, 4, 1) != 8) return;
    const auto field = [&](int at, int count) {
      return static_cast<int>(big_endian(segment, at, count));
    };
    if (field(9, 1) != 1 && field(9, 1) != 3) return;
    picture = {jpeg_without_metadata(jpeg), Coding::jpeg, {field(7, 2), field(5, 2)}, field(9, 1)};
  });
  return picture;
}

/// PDF's Flate filter undoes PNG's predictors, but knows nothing of alpha or interlacing.
std::optional<StoredPicture> from_png(std::string_view png) {
  const auto field = [&](int at, int count) {
    return static_cast<int>(big_endian(png, at, count));
  };
  const int type = field(25, 1);
  if ((type != 0 && type != 2) || field(24, 1) > 8 || field(28, 1) != 0) return std::nullopt;
  StoredPicture picture{"", Coding::png, {field(16, 4), field(20, 4)}, type + 1, field(24, 1)};
  for (std::size_t at = 8; at + 12 <= png.size();) {
    const std::size_t length = std::min(big_endian(png, at, 4), png.size() - at);
    const std::string_view name = png.substr(at + 4, 4);
    if (name == "tRNS") return std::nullopt;
    if (name == "IEND") break;
    if (name == "IDAT") picture.data += png.substr(at + 8, length);
    at += length + 12;
  }
  return picture;
}

struct Traits {
  bool grey = true;
  bool bilevel = true;
  double repeats = 0;
};

Traits traits_of(const Pixmap& pixels) {
  const int step = pixels.channels();
  std::size_t coloured = 0;
  std::size_t shaded = 0;
  std::size_t repeats = 0;
  for (int y = 0; y < pixels.height(); ++y) {
    const std::uint8_t* pixel = pixels.row(y);
    std::uint8_t last = *pixel;
    for (int x = 0; x < pixels.width(); ++x, pixel += step) {
      coloured +=
          static_cast<std::size_t>(pixel[0] != pixel[step / 2] || pixel[0] != pixel[step - 1]);
      shaded += static_cast<std::size_t>(*pixel != 0 && *pixel != 255);
      repeats += static_cast<std::size_t>(*pixel == std::exchange(last, *pixel));
    }
  }
  return {coloured == 0, coloured + shaded == 0,
          static_cast<double>(repeats) / pixels.width() / pixels.height()};
}

StoredPicture packed(const Pixmap& bilevel) {
  const std::size_t stride = (bilevel.width() + 7) / 8;
  std::string bits(stride * bilevel.height(), '\0');
  for (int y = 0; y < bilevel.height(); ++y) {
    for (int x = 0; x < bilevel.width(); ++x) {
      char& byte = bits[y * stride + x / 8];
      byte = static_cast<char>(byte | (bilevel.row(y)[x] & (0x80 >> x % 8)));
    }
  }
  return {.data = std::move(bits), .size = bilevel.size(), .bits = 1};
}

}  // namespace

std::string jpeg_without_metadata(std::string_view jpeg) {
  std::string bare = "\xFF\xD8";
  for_each_segment(jpeg, [&](std::size_t marker, std::string_view segment) {
    constexpr std::size_t kAdobe = 0xFFEE;  // It says how the colours are coded.
    if (marker == kAdobe && segment.size() == 16) bare += segment;
    if (marker < 0xFFE0) bare += segment;
  });
  return bare + "\xFF\xD9";
}

StoredPicture stored_picture(const Pixmap& pixels, Loss loss) {
  constexpr int kLongestJpeg = 65500;
  const Traits traits = traits_of(pixels);
  const Pixmap narrow = traits.grey ? with_channels(pixels, Channels::grey) : pixels;
  if (traits.bilevel) return packed(narrow);
  const bool lossy = loss == Loss::if_noisy && traits.repeats < kLeastRepeats &&
                     std::max(pixels.width(), pixels.height()) <= kLongestJpeg;
  const Bytes file = encode(narrow, lossy ? FileFormat::jpeg : FileFormat::png);
  std::optional<StoredPicture> picture = lossy ? from_jpeg(file.view()) : from_png(file.view());
  if (!picture) fail("The picture could not be coded for a PDF.");
  return *std::move(picture);
}

StoredPicture stored_picture(const Bytes& file, int frame) {
  const ImageFile image(file);
  const Orientation orientation = image.frame(frame).orientation;
  std::optional<StoredPicture> picture;
  if (image.format() == FileFormat::jpeg || image.format() == FileFormat::png) {
    const Bytes loaded = file.load();
    picture =
        image.format() == FileFormat::jpeg ? from_jpeg(loaded.view()) : from_png(loaded.view());
  }
  if (!picture) picture = stored_picture(image.decode(frame), Loss::none);
  picture->orientation = orientation;
  return *std::move(picture);
}

}  // namespace octavo::pdf

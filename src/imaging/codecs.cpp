#include "imaging/codecs.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "base/fail.hpp"
#include "imaging/formats/formats.hpp"
#include "imaging/limits.hpp"

namespace octavo {
namespace {

using namespace std::string_view_literals;
using namespace formats;

/// Whether `head` starts with `signature`, in which '?' stands for any byte.
bool matches(std::string_view head, std::string_view signature) {
  return std::ranges::equal(
      signature, head.substr(0, signature.size()),
      [](char wanted, char found) { return wanted == '?' || wanted == found; });
}

struct Codec {
  FileFormat format;
  std::string_view signature;
  std::vector<FrameInfo> (*frames)(const Bytes&);
  Pixmap (*decode)(const Bytes&, const FrameInfo&);
};

constexpr auto kCodecs = std::to_array<Codec>({
    {FileFormat::jpeg, "\xFF\xD8\xFF", jpeg_frames, decode_jpeg},
    {FileFormat::png, "\x89PNG", png_frames, decode_png},
    {FileFormat::tiff, "II*\0"sv, tiff_frames, decode_tiff},
    {FileFormat::tiff, "MM\0*"sv, tiff_frames, decode_tiff},
    {FileFormat::tiff, "II+\0"sv, tiff_frames, decode_tiff},
    {FileFormat::tiff, "MM\0+"sv, tiff_frames, decode_tiff},
    {FileFormat::webp, "RIFF????WEBP", webp_frames, decode_webp},
    {FileFormat::bmp, "BM?????????????\0\0\0"sv, bmp_or_gif_frames, decode_bmp_or_gif},
    {FileFormat::gif, "GIF8?a", bmp_or_gif_frames, decode_bmp_or_gif},
});

/// Files that people often mistake for a PDF or an image that Octavo reads.
constexpr auto kStrangers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"????ftyp", "a HEIC or AVIF photo, or a video"},
    {"????jP  ", "a JPEG 2000 image"},
    {"PK\3\4", "a ZIP archive or an Office document"},
    {"\xD0\xCF\x11\xE0", "an Office document"},
    {"%!PS", "PostScript"},
    {"AT&TFORM", "a DjVu document"},
    {"<", "a web page or XML"},
});

const Codec& codec_of(FileFormat format) {
  return *std::ranges::find(kCodecs, format, &Codec::format);
}

}  // namespace

FileFormat file_format(const Bytes& file) {
  if (const std::uint64_t size = file.size(); size > kMaxFileBytes) {
    fail("The file has {} bytes, past the limit of {} GB. Split it.", size,
         kMaxFileBytes / 1'000'000'000);
  }
  // Viewers look for a PDF's header anywhere in the first kilobyte.
  const std::string head = file.head(1028);
  if (head.empty()) fail("The file is empty.");
  for (const Codec& codec : kCodecs) {
    if (matches(head, codec.signature)) return codec.format;
  }
  return head.find("%PDF") != std::string::npos && !matches(head, "PK\3\4") ? FileFormat::pdf
                                                                            : FileFormat::unknown;
}

void refuse_unknown_format(const Bytes& file) {
  const std::string head = file.head(16);
  for (const auto& [signature, name] : kStrangers) {
    if (matches(head, signature)) {
      fail("The file seems to be {}, which is not read. Convert it to PDF, PNG or JPEG.", name);
    }
  }
  fail("The file is not a PDF, JPEG, PNG, TIFF, WebP, BMP or GIF, or its start is damaged.");
}

ImageFile::ImageFile(Bytes file) : bytes_(std::move(file)), format_(file_format(bytes_)) {
  if (format_ == FileFormat::pdf) fail("The file is a PDF, not an image. Read it with PdfToImage.");
  if (format_ == FileFormat::unknown) refuse_unknown_format(bytes_);
  frames_ = std::make_shared<const std::vector<FrameInfo>>(codec_of(format_).frames(bytes_));
}

const FrameInfo& ImageFile::frame(int index) const {
  const FrameInfo& info = frames_->at(index);
  if (!info.fault.empty()) throw Error(info.fault);
  check_pixels(info.size.width, info.size.height);
  return info;
}

Pixmap ImageFile::decode(int index) const { return codec_of(format_).decode(bytes_, frame(index)); }

Bytes encode(const Pixmap& pixels, FileFormat format, int resolution) {
  check_pixels(pixels.width(), pixels.height());
  if (format == FileFormat::png) return encode_png(pixels, resolution);
  if (format == FileFormat::jpeg) return encode_jpeg(pixels, resolution);
  if (format == FileFormat::webp) return encode_webp(pixels);
  throw std::logic_error("Only PNG, JPEG and WebP are written.");
}

}  // namespace octavo

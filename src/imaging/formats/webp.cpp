#include <webp/decode.h>
#include <webp/encode.h>

#include <cstring>
#include <string>

#include "base/fail.hpp"
#include "imaging/formats/formats.hpp"
#include "imaging/limits.hpp"
#include "imaging/samples.hpp"

namespace octavo::formats {
namespace {

const std::uint8_t* data_of(const Bytes& bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.view().data());
}

void check(VP8StatusCode status) {
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) truncated("WebP");
  if (status != VP8_STATUS_OK) damaged("WebP", "its data cannot be decoded");
}

WebPBitstreamFeatures features_of(const Bytes& loaded) {
  WebPBitstreamFeatures features{};
  check(WebPGetFeatures(data_of(loaded), loaded.size(), &features));
  if (features.has_animation != 0) fail("The WebP file is an animation. Save a frame of it.");
  return features;
}

/// The content of a RIFF chunk, or nothing.
std::string_view find_chunk(std::string_view riff, std::string_view name) {
  for (std::uint64_t at = 12; at + 8 <= riff.size();) {
    std::uint32_t length = 0;
    std::memcpy(&length, &riff[at + 4], sizeof length);
    if (riff.substr(at, 4) == name) return riff.substr(at + 8, length);
    at += std::uint64_t{8} + length + length % 2;
  }
  return {};
}

}  // namespace

std::vector<FrameInfo> webp_frames(const Bytes& file) {
  const Bytes loaded = file.load();
  const WebPBitstreamFeatures features = features_of(loaded);
  FrameInfo frame{.size = {features.width, features.height}};
  read_exif(find_chunk(loaded.view(), "EXIF"), frame);
  return {frame};
}

Pixmap decode_webp(const Bytes& file, const FrameInfo& /*frame*/) {
  const Bytes loaded = file.load();
  const WebPBitstreamFeatures features = features_of(loaded);
  check_pixels(features.width, features.height);
  WebPDecoderConfig config;
  if (WebPInitDecoderConfig(&config) == 0) fail("libwebp is not the version that was built for.");
  const bool alpha = features.has_alpha != 0;
  config.output.colorspace = alpha ? MODE_RGBA : MODE_RGB;
  const std::unique_ptr<WebPDecBuffer, void (*)(WebPDecBuffer*)> owner(&config.output,
                                                                       WebPFreeDecBuffer);
  check(WebPDecode(data_of(loaded), loaded.size(), &config));
  const RowConverter convert(
      {.colour = SampleLayout::Colour::rgb,
       .samples = alpha ? 4 : 3,
       .alpha = alpha ? SampleLayout::Alpha::straight : SampleLayout::Alpha::none});
  const WebPRGBABuffer& rows = config.output.u.RGBA;
  return convert(rows.rgba, {features.width, features.height}, rows.stride);
}

Bytes encode_webp(const Pixmap& pixels) {
  const Pixmap rgb = with_channels(pixels, Channels::rgb);
  std::uint8_t* bytes = nullptr;
  const std::size_t count = WebPEncodeLosslessRGB(rgb.row(0), rgb.width(), rgb.height(),
                                                  static_cast<int>(rgb.stride()), &bytes);
  const std::shared_ptr<void> owner(bytes, WebPFree);
  if (count == 0) {
    fail("Cannot write {} by {} pixels as WebP, which holds {} a side. Choose PNG.", rgb.width(),
         rgb.height(), WEBP_MAX_DIMENSION);
  }
  return {{reinterpret_cast<const char*>(bytes), count}, owner};
}

}  // namespace octavo::formats

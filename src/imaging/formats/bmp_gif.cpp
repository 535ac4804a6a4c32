#include <algorithm>
#include <cstdlib>

#include "imaging/formats/formats.hpp"
#include "imaging/samples.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

namespace octavo::formats {
namespace {

const char* name_of(const Bytes& file) { return file.head(1) == "B" ? "BMP" : "GIF"; }

/// stb_image reads zeros past the end of a file without a word, so this watches for it.
struct Source {
  Stream stream;
  bool overrun = false;

  static Source& of(void* self) { return *static_cast<Source*>(self); }
  static int read(void* self, char* data, int size) {
    const auto count = static_cast<int>(std::fread(data, 1, size, of(self).stream.get()));
    if (count == 0) of(self).overrun = true;
    return count;
  }
  static void skip(void* self, int count) {
    if (std::fseek(of(self).stream.get(), count, SEEK_CUR) != 0) of(self).overrun = true;
  }
  static int ended(void* self) { return std::feof(of(self).stream.get()); }
};

constexpr stbi_io_callbacks kCallbacks{Source::read, Source::skip, Source::ended};

}  // namespace

std::vector<FrameInfo> bmp_or_gif_frames(const Bytes& file) {
  Source source{open_stream(file)};
  Size size;
  if (stbi_info_from_callbacks(&kCallbacks, &source, &size.width, &size.height, nullptr) == 0) {
    damaged(name_of(file), "its header is unsound, or it is compressed in a way that is not read");
  }
  // A BMP whose rows run downwards states a negative height.
  size.height = std::abs(std::max(size.height, -INT_MAX));
  return {{.size = size}};
}

Pixmap decode_bmp_or_gif(const Bytes& file, const FrameInfo& /*frame*/) {
  Source source{open_stream(file)};
  Size size;
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
      stbi_load_from_callbacks(&kCallbacks, &source, &size.width, &size.height, nullptr, 4),
      stbi_image_free);
  if (source.overrun) truncated(name_of(file));
  if (!rgba) damaged(name_of(file), "its data cannot be decoded");
  const RowConverter convert(
      {.colour = SampleLayout::Colour::rgb, .samples = 4, .alpha = SampleLayout::Alpha::straight});
  return convert(rgba.get(), size, std::size_t{4} * size.width);
}

}  // namespace octavo::formats

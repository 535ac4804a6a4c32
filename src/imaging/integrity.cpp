#include "imaging/integrity.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <string>

#include "imaging/formats/formats.hpp"
#include "octavo/error.hpp"

namespace octavo {
namespace {

/// A TIFF file whose one strip is `data`, for libtiff has no other way to its fax decoder.
std::string group4_tiff(std::string_view data, Size size) {
  enum : std::uint16_t { kWidth = 256, kHeight, kCoding = 259, kStart = 273, kLength = 279 };
  constexpr int kGroup4 = 4;
  constexpr int kLong = 4;
  constexpr int kTags = 5;
  constexpr int kHeader = 14 + 12 * kTags;
  std::string file("II*\0\x08\0\0\0", 8);
  const auto put = [&](std::size_t value, int bytes) {
    for (int i = 0; i < bytes; ++i, value >>= 8U) file += static_cast<char>(value);
  };
  const auto tag = [&](std::size_t name, std::size_t value) {
    put(name, 2), put(kLong, 2), put(1, 4), put(value, 4);
  };
  put(kTags, 2);
  tag(kWidth, size.width), tag(kHeight, size.height), tag(kCoding, kGroup4);
  tag(kStart, kHeader), tag(kLength, data.size());
  put(0, 4);
  return file.append(data);
}

bool passes(const std::function<void()>& check) {
  try {
    check();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool inflates_whole(std::string_view data, const std::function<void(std::string_view)>& take) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(data.data()),
                  .avail_in = static_cast<uInt>(data.size())};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, inflateEnd);
  constexpr int kAtEndOfBlock = 128;
  constexpr int kInLastBlock = 64;
  std::array<char, 32 << 10> piece;  // NOLINT(*-member-init): inflate fills it.
  bool between_blocks = data.empty();
  bool finished = false;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_BLOCK);
    take({piece.data(), piece.size() - stream.avail_out});
    if (status == Z_BUF_ERROR) return finished || between_blocks;
    if (status != Z_OK && status != Z_STREAM_END) return false;
    between_blocks = (stream.data_type & kAtEndOfBlock) != 0;
    finished = finished || (between_blocks && (stream.data_type & kInLastBlock) != 0);
  }
  return true;
}

bool is_whole_jpeg(std::string_view data) {
  return passes([&] { formats::check_jpeg(Bytes(std::string(data))); });
}

bool is_whole_group4(std::string_view data, Size size) {
  return passes([&] { formats::check_tiff(Bytes(group4_tiff(data, size))); });
}

bool is_whole_jpeg_2000(std::string_view data) {
  // In coded data, no byte after 0xFF is above 0x8F.
  const std::size_t end = data.rfind("\xFF\xD9");
  return end != std::string_view::npos && end > data.find("\xFF\x93");
}

}  // namespace octavo

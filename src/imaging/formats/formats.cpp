#include "imaging/formats/formats.hpp"

#include <cerrno>
#include <cstdint>
#include <system_error>

#include "base/fail.hpp"

namespace octavo::formats {

Stream open_stream(const Bytes& file) {
  Stream stream(file.file().empty()
                    ? fmemopen(const_cast<char*>(file.view().data()), file.size(), "rb")
                    : std::fopen(file.file().c_str(), "rbe"),
                std::fclose);
  if (!stream) fail("Cannot read {}: {}.", file.file(), std::generic_category().message(errno));
  return stream;
}

void truncated(std::string_view format) {
  fail("The {} file is truncated. Copy or download it again.", format);
}

void damaged(std::string_view format, std::string_view cause) {
  fail("The {} file is damaged: {}.", format, cause);
}

void read_exif(std::string_view exif, FrameInfo& frame) {
  if (exif.starts_with("Exif") && exif.size() > 6) exif.remove_prefix(6);
  const bool big_endian = exif.starts_with("MM");
  if (!big_endian && !exif.starts_with("II")) return;
  const auto number = [&](std::uint64_t at, int bytes) -> std::uint64_t {
    if (at + bytes > exif.size()) return 0;
    std::uint64_t value = 0;
    for (int i = 0; i < bytes; ++i) {
      value = value << 8 | static_cast<std::uint8_t>(exif[at + (big_endian ? i : bytes - 1 - i)]);
    }
    return value;
  };

  enum : std::uint16_t { kOrientation = 274, kXResolution = 282, kResolutionUnit = 296 };
  constexpr int kLong = 4;
  double resolution = 0;
  std::uint64_t unit = 2;
  const std::uint64_t directory = number(4, 4);
  for (std::uint64_t i = 0; i < number(directory, 2); ++i) {
    const std::uint64_t entry = directory + 2 + 12 * i;
    const std::uint64_t tag = number(entry, 2);
    const std::uint64_t value = number(entry + 8, number(entry + 2, 2) == kLong ? 4 : 2);
    if (tag == kOrientation) frame.orientation = Orientation::from_exif(static_cast<int>(value));
    if (tag == kResolutionUnit) unit = value;
    if (const std::uint64_t at = number(entry + 8, 4);
        tag == kXResolution && number(at + 4, 4) > 0) {
      resolution = static_cast<double>(number(at, 4)) / static_cast<double>(number(at + 4, 4));
    }
  }
  if (frame.x_resolution == 0 && unit >= 2) {
    frame.x_resolution = frame.y_resolution = resolution * (unit == 3 ? 2.54 : 1);
  }
}

}  // namespace octavo::formats

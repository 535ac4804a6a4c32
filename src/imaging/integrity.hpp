/// Whether coded data is all there, for decoders that would make up what is missing.
#pragma once

#include <functional>
#include <string_view>

#include "octavo/pixmap.hpp"

namespace octavo {

/// Gives `take` all that a zlib stream holds, piece by piece. False if the stream breaks off or its
/// checksum is wrong. Some writers leave the checksum out, or flush without finishing: that passes.
bool inflates_whole(std::string_view data, const std::function<void(std::string_view)>& take);

/// These decode without keeping any pixels. A JPEG of a kind that libjpeg does not read passes.
bool is_whole_jpeg(std::string_view data);
bool is_whole_group4(std::string_view data, Size size);

/// By its end marker alone. `data` is a codestream or a JP2 file.
bool is_whole_jpeg_2000(std::string_view data);

}  // namespace octavo

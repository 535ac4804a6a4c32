#pragma once

#include <string>
#include <string_view>

namespace octavo {

std::string encode_base64(std::string_view bytes);

/// Throws Error for a character outside the standard alphabet.
std::string decode_base64(std::string_view text);

}  // namespace octavo

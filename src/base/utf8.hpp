#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace octavo {

/// Decodes the code point at `at` and moves past it. A malformed byte gives U+FFFD.
char32_t next_code_point(std::string_view text, std::size_t& at);

void append_utf8(std::string& text, char32_t code_point);

std::size_t count_code_points(std::string_view text);

}  // namespace octavo

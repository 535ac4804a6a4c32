/// qpdf 11 keeps bytes in a `std::basic_string<unsigned char>`, for which libc++ 19 has no traits.
#pragma once

#include <cstring>
#include <string>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION >= 190000
template <>
struct std::char_traits<unsigned char> {
  using char_type = unsigned char;

  static void assign(char_type& to, char_type from) { to = from; }
  static char_type* assign(char_type* to, std::size_t count, char_type value) {
    return static_cast<char_type*>(std::memset(to, value, count));
  }
  static char_type* move(char_type* to, const char_type* from, std::size_t count) {
    return static_cast<char_type*>(std::memmove(to, from, count));
  }
  static char_type* copy(char_type* to, const char_type* from, std::size_t count) {
    return move(to, from, count);
  }
};
#endif

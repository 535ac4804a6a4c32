#include "text/casing.hpp"

#include <utf8proc.h>

#include "base/utf8.hpp"
#include "text/regex.hpp"

namespace octavo {

std::string calm_capitals(std::string_view text) {
  std::size_t upper = 0;
  std::size_t lower = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto category = utf8proc_category(static_cast<int>(next_code_point(text, at)));
    if (category == UTF8PROC_CATEGORY_LU) ++upper;
    if (category == UTF8PROC_CATEGORY_LL) ++lower;
  }
  std::string result(text);
  if (5 * upper <= 3 * (upper + lower)) return result;

  static const Regex shouted(R"(\p{Lu}[\p{Lu}\p{Nd}'’-]*\p{Lu})");
  for (auto [at, end] : shouted.find_all(text)) {
    next_code_point(text, at);
    while (at < end) {
      const std::size_t start = at;
      std::string small;
      append_utf8(small, utf8proc_tolower(static_cast<int>(next_code_point(text, at))));
      if (small.size() == at - start) result.replace(start, small.size(), small);
    }
  }
  return result;
}

}  // namespace octavo

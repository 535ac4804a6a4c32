#include "text/likeness.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "base/utf8.hpp"

namespace octavo {

std::u32string folded(std::string_view text) {
  constexpr auto kOptions =
      static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  std::u32string letters;
  std::array<utf8proc_int32_t, 32> parts{};  // The longest decomposition has 18.
  for (std::size_t at = 0; at < text.size();) {
    const auto letter = static_cast<utf8proc_int32_t>(next_code_point(text, at));
    const auto count =
        utf8proc_decompose_char(letter, parts.data(), parts.size(), kOptions, nullptr);
    for (const utf8proc_int32_t part :
         std::span(parts).first(std::max<utf8proc_ssize_t>(count, 0))) {
      const char kind = utf8proc_category_string(part)[0];
      if (kind == 'L' || kind == 'N') letters += static_cast<char32_t>(part);
    }
  }
  return letters;
}

std::size_t edits_to_fit(std::u32string_view part, std::u32string_view whole) {
  // Levenshtein's table, a row at a time, with a free start and end in `whole`.
  std::vector<std::size_t> costs(whole.size() + 1, 0);
  for (const char32_t letter : part) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t j = 1; j <= whole.size(); ++j) {
      const std::size_t replace = diagonal + (letter == whole[j - 1] ? 0 : 1);
      diagonal = std::exchange(costs[j], std::min({replace, costs[j] + 1, costs[j - 1] + 1}));
    }
  }
  return std::ranges::min(costs);
}

double share_missing(std::string_view part, std::string_view whole) {
  const std::u32string letters = folded(part);
  if (letters.empty()) return whole.find(part) == std::string_view::npos ? 1 : 0;
  return static_cast<double>(edits_to_fit(letters, folded(whole))) /
         static_cast<double>(letters.size());
}

}  // namespace octavo

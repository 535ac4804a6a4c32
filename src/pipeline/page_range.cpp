#include "pipeline/page_range.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <string>

#include "base/fail.hpp"

namespace octavo {
namespace {

/// 0 if it is not a number.
int page_number(std::string_view digits, int if_empty) {
  digits.remove_prefix(std::min(digits.find_first_not_of(' '), digits.size()));
  digits = digits.substr(0, digits.find_last_not_of(' ') + 1);
  if (digits.empty()) return if_empty;
  int number = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return parsed.ptr == digits.data() + digits.size() ? number : 0;
}

}  // namespace

PageRange::PageRange(std::string_view text) {
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view span = text.substr(start, text.find(',', start) - start);
    const std::size_t dash = span.find('-');
    const bool single = dash == std::string_view::npos;
    const int first = page_number(span.substr(0, dash), single ? 0 : 1);
    const int last =
        single ? first : page_number(span.substr(dash + 1), std::numeric_limits<int>::max());
    if (first < 1 || last < first) {
      fail(R"("{}" is not a range of pages. Count from 1, as in "1-3,7,10-".)", text);
    }
    spans_.emplace_back(first - 1, last - 1);
    start += span.size() + 1;
  }
}

bool PageRange::contains(int page) const {
  return spans_.empty() || std::ranges::any_of(spans_, [&](const auto& span) {
           return span.first <= page && page <= span.second;
         });
}

}  // namespace octavo

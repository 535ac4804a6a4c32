#include "text/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <string>

#include "base/fail.hpp"

namespace octavo {
namespace {

std::string explain(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

/// By default, backtracking may take 20 GB.
pcre2_match_context* limits() {
  static const std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> context(
      [] {
        constexpr std::uint32_t kMostKibibytes = 256 << 10;
        pcre2_match_context* made = pcre2_match_context_create(nullptr);
        pcre2_set_heap_limit(made, kMostKibibytes);
        return made;
      }(),
      pcre2_match_context_free);
  return context.get();
}

/// Machine code has little room to backtrack in. The interpreter takes over where it runs out.
int match(const void* code, std::string_view text, std::size_t at, unsigned options,
          pcre2_match_data* data) {
  const auto attempt = [&](unsigned more) {
    return pcre2_match(static_cast<const pcre2_code*>(code),
                       reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), at, options | more,
                       data, limits());
  };
  const int result = attempt(0);
  return result == PCRE2_ERROR_JIT_STACKLIMIT ? attempt(PCRE2_NO_JIT) : result;
}

}  // namespace

// \C matches one byte, and so could cut a character in two.
Regex::Regex(std::string_view pattern) : Regex(pattern, PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C) {}

Regex Regex::literal(std::string_view text) { return {text, PCRE2_LITERAL}; }

Regex::Regex(std::string_view pattern, unsigned options) {
  int error = 0;
  PCRE2_SIZE where = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                   options | PCRE2_UTF, &error, &where, nullptr);
  if (code == nullptr) fail("The pattern {} is malformed: {}.", pattern, explain(error));
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);  // Where that fails, the pattern is interpreted.
  code_ = std::shared_ptr<pcre2_code>(code, pcre2_code_free);
}

std::vector<Regex::Match> Regex::find_all(std::string_view text) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  std::vector<Match> matches;
  for (std::size_t at = 0; at < text.size(); at = matches.back().end) {
    // Checking the UTF-8 again for each match would take quadratic time.
    const int result = match(code_.get(), text, at,
                             PCRE2_NOTEMPTY | (at == 0 ? 0 : PCRE2_NO_UTF_CHECK), data.get());
    if (result == PCRE2_ERROR_NOMATCH) break;
    if (result < 0) fail("Cannot search the text: {}.", explain(result));
    const PCRE2_SIZE* range = pcre2_get_ovector_pointer(data.get());
    matches.push_back({range[0], range[1]});
  }
  return matches;
}

}  // namespace octavo

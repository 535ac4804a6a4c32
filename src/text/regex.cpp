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

using MatchData = std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)>;

MatchData match_data() { return {pcre2_match_data_create(1, nullptr), pcre2_match_data_free}; }

/// Machine code has little room to backtrack in. The interpreter takes over where it runs out.
bool search(const void* code, std::string_view text, std::size_t at, unsigned options,
            const MatchData& data) {
  const auto attempt = [&](unsigned more) {
    return pcre2_match(static_cast<const pcre2_code*>(code),
                       reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), at, options | more,
                       data.get(), limits());
  };
  int result = attempt(0);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = attempt(PCRE2_NO_JIT);
  if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
    fail("Cannot search the text: {}.", explain(result));
  }
  return result >= 0;
}

}  // namespace

// \C matches one byte, and so could cut a character in two.
Regex::Regex(std::string_view pattern) : Regex(pattern, PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C) {}

Regex Regex::literal(std::string_view text) { return {text, PCRE2_LITERAL}; }

Regex Regex::ecmascript(std::string_view pattern) {
  return {pattern, PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY};
}

Regex::Regex(std::string_view pattern, unsigned options) {
  int error = 0;
  PCRE2_SIZE where = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                   options | PCRE2_UTF, &error, &where, nullptr);
  if (code == nullptr) fail("The pattern {} is malformed: {}.", pattern, explain(error));
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);  // Where that fails, the pattern is interpreted.
  code_ = std::shared_ptr<pcre2_code>(code, pcre2_code_free);
}

bool Regex::occurs_in(std::string_view text) const {
  return search(code_.get(), text.empty() ? "" : text, 0, 0, match_data());
}

std::vector<Regex::Match> Regex::find_all(std::string_view text) const {
  std::vector<Match> matches;
  const MatchData data = match_data();
  for (std::size_t at = 0; at < text.size(); at = matches.back().end) {
    // Checking the UTF-8 again for each match would take quadratic time.
    const unsigned options = PCRE2_NOTEMPTY | (at == 0 ? 0 : PCRE2_NO_UTF_CHECK);
    if (!search(code_.get(), text, at, options, data)) break;
    const PCRE2_SIZE* range = pcre2_get_ovector_pointer(data.get());
    matches.push_back({range[0], range[1]});
  }
  return matches;
}

}  // namespace octavo

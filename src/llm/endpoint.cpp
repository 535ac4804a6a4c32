#include "llm/endpoint.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "ports/environment.hpp"
#include "text/box_ranges.hpp"
#include "text/regex.hpp"

namespace octavo {
namespace {

/// So many of a key's characters in a row are no coincidence.
constexpr std::size_t kTellingLength = 8;

std::string variable(const std::string& name) {
  return name.empty() ? "" : std::string(trimmed(environment_variable(name)));
}

bool shows_part_of(std::string_view key, std::string_view word) {
  // OpenAI answers a wrong key with its first and last characters, around asterisks.
  if (word.find("***") != std::string_view::npos) return true;
  const std::size_t length = std::min(kTellingLength, key.size());
  for (std::size_t at = 0; at + length <= key.size(); ++at) {
    if (word.find(key.substr(at, length)) != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace

const Provider& openai() {
  static const Provider provider{
      "https://api.openai.com/v1", "OPENAI_BASE_URL", {"OPENAI_API_KEY"}};
  return provider;
}

const Provider& gemini() {
  static const Provider provider{"https://generativelanguage.googleapis.com/v1beta/openai",
                                 "",
                                 {"GOOGLE_API_KEY", "GEMINI_API_KEY"}};
  return provider;
}

std::string checked_base(std::string_view base, std::string_view name) {
  static const Regex address = Regex::ecmascript(R"(^https?://[^/@?#\\\s]+(/[^?#\\\s]*)?$)");
  base = trimmed(base);
  if (!address.occurs_in(base)) {
    fail(
        "{} must be an address such as http://127.0.0.1:8080/v1, with no password or query. A key "
        "goes in `apiKey`.",
        name);
  }
  return std::string(base.substr(0, base.find_last_not_of('/') + 1));
}

Endpoint Endpoint::find(const Provider& provider, const EndpointOptions& given) {
  const std::string named = variable(provider.base_variable);
  const std::string home = named.empty() ? provider.base : named;
  Endpoint endpoint{.base = given.base.empty() ? checked_base(home, provider.base_variable)
                                               : checked_base(given.base, "`apiBase`"),
                    .key = std::string(trimmed(given.key))};
  const bool trusted =
      !given.foreign || endpoint.base == home.substr(0, home.find_last_not_of('/') + 1);
  const std::string& key_variable = provider.key_variables.back();
  for (const std::string& name : provider.key_variables) {
    if (trusted && endpoint.key.empty()) endpoint.key = variable(name);
  }
  if (!std::ranges::all_of(endpoint.key, [](char c) { return c > ' ' && c <= '~'; })) {
    fail("The key holds a space or a character that no key has. Copy it again.");
  }
  if (!endpoint.key.empty()) return endpoint;
  if (given.base.empty() && named.empty()) {
    fail(
        "Nothing was sent, as there is no key for {}. Set `apiKey` or {}, or set `apiBase` to "
        "another server.",
        provider.base, key_variable);
  }
  endpoint.key_advice =
      trusted ? fmt::format("No key was sent. Set `apiKey` or {}.", key_variable)
              : fmt::format(
                    "No key was sent: {} never goes to an address that only a pipeline file "
                    "names. If you trust it, set `apiBase` yourself.",
                    key_variable);
  return endpoint;
}

std::string Endpoint::without_key(std::string_view message) const {
  std::string clean;
  for (std::size_t at = 0; at < message.size();) {
    const std::size_t end = std::min(message.find_first_of(" \t\r\n", at), message.size());
    const std::string_view word = message.substr(at, end - at);
    if (!word.empty()) {
      clean.append(clean.empty() ? "" : " ")
          .append(!key.empty() && shows_part_of(key, word) ? "[key]" : word);
    }
    at = end + 1;
  }
  return clean;
}

}  // namespace octavo

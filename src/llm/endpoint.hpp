/// Where a stage's requests go, and which key goes with them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace octavo {

/// A company that serves the chat API, and the environment variables that its own clients read.
struct Provider {
  std::string base;
  std::string base_variable;
  std::vector<std::string> key_variables;
};
const Provider& openai();
const Provider& gemini();

/// What a stage was given. An empty text is unset.
struct EndpointOptions {
  std::string base;
  std::string key;
  bool foreign = false;  ///< `base` is known only from a pipeline file.
};

struct Endpoint {
  std::string base;  ///< With no slash at its end.
  std::string key;   ///< May be empty.
  /// Why there is no key, if there is none: a sentence for when the server asks for one.
  std::string key_advice;

  /// The environment's key goes to the environment's address, the provider's own if that is unset,
  /// or one that the user's own code or command gave. Throws Error if nothing points anywhere.
  static Endpoint find(const Provider& provider, const EndpointOptions& given);

  /// A server's message without the key, or any word that shows a part of it.
  std::string without_key(std::string_view message) const;
};

/// `base` without its last slashes. Throws Error, which calls it `name` and does not quote it,
/// unless it is an HTTP address with no room for a secret.
std::string checked_base(std::string_view base, std::string_view name);

}  // namespace octavo

/// HTTP and HTTPS: Octavo's only way to the network.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "octavo/error.hpp"

namespace octavo {

/// Names are in lower case.
using HttpHeaders = std::map<std::string, std::string, std::less<>>;

struct HttpRequest {
  enum class Method : std::uint8_t { get, head, post };

  Method method = Method::get;
  std::string url;
  /// `authorization` never follows a redirect to another scheme, host or port.
  HttpHeaders headers;
  std::string body;
  bool follow_redirects = false;
  int timeout_seconds = 60;       ///< The longest that the server may stay silent.
  bool timeout_is_total = false;  ///< `timeout_seconds` also bounds the whole request.
  /// If set, it is given a successful response's body piece by piece, and the body's length (0 if
  /// unknown). An exception from it ends the request and reaches the caller.
  std::function<void(std::string_view piece, std::uint64_t total)> on_body;
};

struct HttpResponse {
  int status = 0;
  HttpHeaders headers;
  std::string body;  ///< Empty if `on_body` took it.

  bool ok() const { return status / 100 == 2; }
  /// The header's value; "" if there is none.
  std::string header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

/// The server was reached, but took too long.
class HttpTimeout : public Error {
 public:
  using Error::Error;
};

/// Any status is a response. Throws Error if no whole response arrives, or Cancelled.
HttpResponse send_http(const HttpRequest& request);

/// Waits before another request. Throws Cancelled.
void pause_for(double seconds);

}  // namespace octavo

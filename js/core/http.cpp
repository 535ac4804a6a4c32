#include "ports/http.hpp"

#include <array>

#include "base/fail.hpp"
#include "host.hpp"
#include "ports/environment.hpp"
#include "values.hpp"

namespace octavo {

// Models are downloaded by TypeScript, so nothing here asks for `on_body`, or for a time limit on
// silence alone.
HttpResponse send_http(const HttpRequest& request) {
  constexpr std::array kMethods{"GET", "HEAD", "POST"};
  const Row headers(std::vector<Row::Entry>(request.headers.begin(), request.headers.end()));
  const Row sent{{"method", kMethods.at(static_cast<std::size_t>(request.method))},
                 {"url", request.url},
                 {"headers", headers},
                 {"body", request.body},
                 {"followRedirects", request.follow_redirects},
                 {"timeoutSeconds", request.timeout_seconds}};
  const Value answer = js::from_js(js::call(js::host(), "sendHttp", js::to_js(sent)));
  if (answer.is_null()) fail<HttpTimeout>("The request timed out.");
  HttpResponse response{.status = static_cast<int>(answer["status"].number()),
                        .body = answer["body"].get<std::string>()};
  for (const auto& [name, value] : answer.get<Row>().get<Row>("headers")) {
    response.headers[name] = value.get<std::string>();
  }
  return response;
}

void pause_for(double seconds) { js::call(js::host(), "pause", seconds); }

std::string environment_variable(const std::string& name) {
  return js::call(js::host(), "environment", name).as<std::string>();
}

}  // namespace octavo

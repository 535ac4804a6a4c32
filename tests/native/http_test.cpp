#include "ports/http.hpp"

#include <gmock/gmock.h>

#include "octavo/error.hpp"
#include "support/http_server.hpp"

namespace octavo {
namespace {

using test::HttpServer;
using testing::HasSubstr;
using testing::ThrowsMessage;

HttpResponse echo(const HttpServer::Request& request) {
  return {.status = 418, .headers = {{"X-Method", request.method}}, .body = request.body};
}

TEST(Http, PostsABodyAndReturnsAnyStatus) {
  const HttpServer server(echo);
  const std::string body("a\0b", 3);
  const HttpResponse response =
      send_http({.method = HttpRequest::Method::post, .url = server.url(), .body = body});
  EXPECT_EQ(response.status, 418);
  EXPECT_EQ(response.header("x-method"), "POST");
  EXPECT_EQ(response.body, body);
}

TEST(Http, RefusesAHeaderThatWouldStartAnother) {
  const HttpServer server(echo);
  EXPECT_THAT([&] { send_http({.url = server.url(), .headers = {{"a", "1\r\nb: 2"}}}); },
              ThrowsMessage<Error>(HasSubstr("line break")));
  EXPECT_TRUE(server.requests().empty());
}

TEST(Http, AnExceptionFromTheSinkReachesTheCaller) {
  const HttpServer server([](auto&) { return HttpResponse{.status = 200, .body = "text"}; });
  EXPECT_THROW(send_http({.url = server.url(), .on_body = [](auto, auto) { throw Cancelled(); }}),
               Cancelled);
}

}  // namespace
}  // namespace octavo

#include <gmock/gmock.h>

#include "base/base64.hpp"
#include "llm/endpoint.hpp"
#include "llm/reply.hpp"
#include "octavo/octavo.hpp"
#include "support/environment.hpp"
#include "support/http_server.hpp"

namespace octavo::test {
namespace {

using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

class Chat : public testing::Test {
 protected:
  Chat() {
    for (const char* name :
         {"OPENAI_API_KEY", "OPENAI_BASE_URL", "GEMINI_API_KEY", "GOOGLE_API_KEY"}) {
      environment.set(name, "");
    }
  }
  Environment environment;
};

// Finding an endpoint sends nothing.
TEST_F(Chat, ACompanysOwnAddressNeedsAKey) {
  EXPECT_THAT([] { Endpoint::find(openai(), {}); },
              ThrowsMessage<Error>(HasSubstr("Nothing was sent")));
  environment.set("OPENAI_API_KEY", "one");
  EXPECT_EQ(Endpoint::find(openai(), {}).base, "https://api.openai.com/v1");
  EXPECT_EQ(Endpoint::find(openai(), {.foreign = true}).key, "one");
  EXPECT_THROW(Endpoint::find(gemini(), {}), Error);
  environment.set("GEMINI_API_KEY", "two");
  EXPECT_EQ(Endpoint::find(gemini(), {}).base,
            "https://generativelanguage.googleapis.com/v1beta/openai");
  EXPECT_EQ(Endpoint::find(gemini(), {}).key, "two");

  // The key is now another server's, so a file cannot send it even to OpenAI.
  environment.set("OPENAI_BASE_URL", "http://127.0.0.1/v1");
  EXPECT_EQ(Endpoint::find(openai(), {.base = openai().base, .foreign = true}).key, "");
}

TEST_F(Chat, ReadsEveryFormOfRetryAfter) {
  const auto wait = [](const char* value, const char* body = "") {
    return read_reply(
               {429, {{"retry-after", value}, {"date", "Thu, 31 Dec 2026 23:59:50 GMT"}}, body})
        .retry_after;
  };
  EXPECT_THAT(wait("7"), Optional(7));
  EXPECT_THAT(wait("Fri, 01 Jan 2027 00:00:20 GMT"), Optional(30));
  EXPECT_THAT(wait("Friday, 01-Jan-27 00:00:20 GMT"), Optional(30));
  EXPECT_THAT(wait("Fri Jan  1 00:00:20 2027"), Optional(30));
  EXPECT_THAT(wait("Sun, 06 Nov 1994 08:49:37 GMT"), Optional(0));
  EXPECT_THAT(wait("", R"([{"error": {"details": [{"retryDelay": "2.5s"}]}}])"), Optional(2.5));
  for (const char* wrong : {"", "-1", "soon", "inf", "3 days"}) EXPECT_FALSE(wait(wrong)) << wrong;
}

TEST_F(Chat, TheServerMaySayWhetherToTryAgain) {
  EXPECT_EQ(read_reply({500, {{"x-should-retry", "false"}}}).outcome, Reply::Outcome::declined);
  EXPECT_EQ(read_reply({400, {{"x-should-retry", "true"}}}).outcome, Reply::Outcome::passing);
}

TEST_F(Chat, Base64IsRfc4648s) {
  EXPECT_EQ(encode_base64("foob") + encode_base64("fooba") + encode_base64("\xFF\xFE\xFD"),
            "Zm9vYg==Zm9vYmE=//79");
}

TEST_F(Chat, ExtractsFromCpp) {
  const HttpServer server([](const HttpServer::Request&) {
    return HttpResponse{200, {}, R"({"choices": [{"message": {"content": [{"text": "[7]"}]}}]})"};
  });
  const Pipeline pipeline{LLMExtractor{.schema = R"({"type": "array"})", .apiBase = server.url()}};
  const auto rows = pipeline.transform(std::vector{Row{{"text", "Seven"}}});
  EXPECT_EQ(rows.at(0).get<ExtractorOutput>("data").data, "[\n    7\n]");
  EXPECT_THAT(server.requests().at(0).body, HasSubstr("Seven"));
}

}  // namespace
}  // namespace octavo::test

#include "llm/reply.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/fail.hpp"
#include "octavo/json.hpp"

namespace octavo {
namespace {

using Outcome = Reply::Outcome;

std::string text_of(const Value& value) {
  return value.kind() == Kind::string ? value.get<std::string>() : "";
}

List items_of(const Value& value) {
  return value.kind() == Kind::list ? value.get<List>() : List();
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> texts) {
  return std::ranges::count(texts, text) > 0;
}

/// A number that is not negative, followed by just `unit`.
std::optional<double> amount(const std::string& text, std::string_view unit = "") {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const bool valid = end != text.c_str() && end == unit && std::isfinite(number) && number >= 0;
  return valid ? std::optional(number) : std::nullopt;
}

/// Seconds since 1970, from any of the three forms in RFC 9110.
std::optional<double> http_date(const std::string& text) {
  std::array<char, 4> name{};
  int year = 0;
  int day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
  // NOLINTBEGIN(*-unchecked-string-to-number-conversion): each number has at most four digits.
  const bool read = std::sscanf(text.c_str(), "%*[A-Za-z], %2d%*[ -]%3s%*[ -]%4d %2d:%2d:%2d", &day,
                                name.data(), &year, &hour, &minute, &second) == 6 ||
                    std::sscanf(text.c_str(), "%*3s %3s %2d %2d:%2d:%2d %4d", name.data(), &day,
                                &hour, &minute, &second, &year) == 6;
  // NOLINTEND(*-unchecked-string-to-number-conversion)
  const std::size_t month =
      std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec").find(name.data());
  if (!read || month == std::string_view::npos) return std::nullopt;
  const auto date =
      std::chrono::year(year < 100 ? 2000 + year : year) / static_cast<int>(month / 3 + 1) / day;
  const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  return ((days * 24 + hour) * 60 + minute) * 60 + second;
}

std::optional<double> retry_after(const HttpResponse& response, const Value& error) {
  if (const auto milliseconds = amount(response.header("retry-after-ms")))
    return *milliseconds / 1000;
  if (const auto seconds = amount(response.header("retry-after"))) return seconds;
  if (const auto then = http_date(response.header("retry-after"))) {
    // By the server's own clock, if it shows it.
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    return std::max(0.0, *then - http_date(response.header("date")).value_or(now.count()));
  }
  for (const Value& detail : items_of(error["details"])) {  // Google's RetryInfo.
    if (const auto seconds = amount(text_of(detail["retryDelay"]), "s")) return seconds;
  }
  return std::nullopt;
}

bool is_out_of_quota(const Value& error) {
  for (const Value& detail : items_of(error["details"])) {  // Google's QuotaFailure.
    for (const Value& violation : items_of(detail["violations"])) {
      if (text_of(violation["quotaId"]).find("PerDay") != std::string::npos) return true;
    }
  }
  return text_of(error["type"]) == "insufficient_quota" ||
         text_of(error["code"]) == "insufficient_quota";
}

Outcome outcome_of(int status, const Value& error) {
  if (status == 402 || is_out_of_quota(error)) return Outcome::exhausted;
  // OpenAI's name for it, and llama.cpp's.
  if (status == 413 || text_of(error["code"]) == "context_length_exceeded" ||
      text_of(error["type"]) == "exceed_context_size_error") {
    return Outcome::too_long;
  }
  if (status / 100 == 3 || status == 401 || status == 404 || status == 405) return Outcome::misset;
  const bool passing = status == 408 || status == 409 || status == 429 || status >= 500;
  return passing ? Outcome::passing : Outcome::declined;
}

Reply failure(const HttpResponse& response, const Value& body) {
  const Value error = body["error"].is_null() ? body : body["error"];
  // A gateway that has already sent 200 puts the real status in the body.
  int status = response.status;
  if (response.ok()) {
    const Value code = error["code"];
    status = code.kind() == Kind::integer
                 ? static_cast<int>(std::clamp(code.number(), 400.0, 599.0))
                 : 500;
  }
  Reply reply{.outcome = outcome_of(status, error),
              .text = fmt::format("The server answered with status {}.", status),
              .quote = text_of(error.kind() == Kind::record ? error["message"] : error),
              .retry_after = retry_after(response, error)};
  // OpenAI's own clients obey this over the status.
  const std::string retry = response.header("x-should-retry");
  if (retry == "false" && reply.outcome == Outcome::passing) reply.outcome = Outcome::declined;
  if (retry == "true" && reply.outcome == Outcome::declined) reply.outcome = Outcome::passing;
  if (body.is_null() && !response.body.starts_with('<')) reply.quote = response.body;
  if (reply.outcome == Outcome::exhausted) reply.text = "The account's quota or credit is used up.";
  if (reply.outcome == Outcome::too_long) reply.text = "The request is too long for the model.";
  if (status == 404 || status == 405) reply.text += " Check `apiBase` and `model`.";
  if (status / 100 == 3)
    reply.text += " Redirects are not followed: set `apiBase` to the new address.";
  return reply;
}

/// A text, or a list of parts of which some are text.
std::optional<std::string> content_of(const Value& content) {
  if (content.kind() == Kind::string) return content.get<std::string>();
  if (content.kind() != Kind::list) return std::nullopt;
  std::string text;
  for (const Value& part : content.get<List>()) text += text_of(part["text"]);
  return text;
}

Reply completion(const Value& choice) {
  const Value message = choice["message"];
  const std::string reason = text_of(choice["finish_reason"]);
  if (const std::string refusal = text_of(message["refusal"]); !refusal.empty()) {
    return {Outcome::declined, "The model refused.", refusal};
  }
  if (is_one_of(reason, {"length", "model_length"})) {
    return {Outcome::too_long,
            "The reply was cut off at `maxTokens`, or at the model's own limit."};
  }
  if (reason.starts_with("content_filter")) {
    return {Outcome::declined, "The service's content filter withheld the reply."};
  }
  if (!is_one_of(reason, {"", "stop", "eos", "eos_token", "end_turn", "stop_sequence"})) {
    return {reason == "error" ? Outcome::passing : Outcome::declined, "The model stopped early.",
            reason};
  }
  const std::optional<std::string> content = content_of(message["content"]);
  if (!content) return {Outcome::passing, "The reply has no text."};
  return {Outcome::complete, *content};
}

}  // namespace

Reply read_reply(const HttpResponse& response) {
  Value body;
  try {
    body = parse_json(response.body);
  } catch (const Error&) {
    body = {};
  }
  if (body.kind() == Kind::list) body = body["0"];  // As Gemini sends its errors.
  if (!response.ok() || !body["error"].is_null()) return failure(response, body);
  const Value choice = body["choices"]["0"];
  if (choice.is_null()) {
    return {Outcome::passing, "The server's answer is not a chat completion. Check `apiBase`."};
  }
  return completion(choice);
}

}  // namespace octavo

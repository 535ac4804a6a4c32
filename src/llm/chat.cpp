#include "llm/chat.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "llm/json_schema.hpp"
#include "llm/reply.hpp"
#include "llm/traffic.hpp"
#include "octavo/call.hpp"
#include "octavo/json.hpp"
#include "text/box_ranges.hpp"

namespace octavo {
namespace {

using Outcome = Reply::Outcome;
constexpr std::size_t npos = std::string_view::npos;

/// Each costs as much as the first answer, and a model that fails three times rarely recovers.
constexpr int kMaxCorrections = 2;
/// Limits by the minute pass within this many seconds. A longer wait needs a larger `delay`.
constexpr int kPatience = 120;
constexpr std::size_t kMaxQuoteBytes = 500;
/// Anything shorter is a placeholder, such as "none", and may be a word of the document too.
constexpr std::size_t kShortestRealKey = 16;

Row message(const char* role, Value content) {
  return {{"role", role}, {"content", std::move(content)}};
}

/// From one second up to a bound that doubles with each attempt. Being random, the waits of
/// requests that failed together do not end together.
double back_off(int attempts, int longest) {
  std::random_device random;
  const double bound = std::min(std::exp2(attempts), 1.0 * longest);
  return std::uniform_real_distribution(std::min(1.0, bound), bound)(random);
}

/// The start of a server's words, in quotes and safe to show.
std::string quoted(const Endpoint& endpoint, std::string_view words) {
  // Cut well past what is shown, so that no piece of the key is left too short to recognise.
  const std::string clean = endpoint.without_key(words.substr(0, 16 * kMaxQuoteBytes));
  std::string start;
  for (std::size_t at = 0; at < std::min(clean.size(), kMaxQuoteBytes);) {
    append_utf8(start, next_code_point(clean, at));
  }
  return start.empty() ? "" : fmt::format(" It said: {}", to_json(start));
}

/// What is inside the first code fence, up to the last; nothing if there is none.
std::optional<std::string_view> fenced(std::string_view text) {
  const std::size_t begin = text.find('\n', text.find("```"));
  const std::size_t end = text.rfind("```");
  if (begin == npos || end < begin) return std::nullopt;
  return text.substr(begin + 1, end - begin - 1);
}

/// Keeps the indentation of the first line.
std::string_view without_blank_ends(std::string_view text) {
  const std::string_view inner = trimmed(text);
  if (inner.empty()) return inner;
  const auto first = static_cast<std::size_t>(inner.data() - text.data());
  const std::size_t line = text.rfind('\n', first) + 1;
  return text.substr(line, first + inner.size() - line);
}

std::string unwrapped(std::string_view text) {
  constexpr std::string_view kEndOfThought = "</think>";
  const std::size_t thought =
      trimmed(text).starts_with("<think>") ? text.find(kEndOfThought) : npos;
  if (thought != npos) text.remove_prefix(thought + kEndOfThought.size());
  const auto inside = fenced(text);
  if (inside && trimmed(text).starts_with("```") && trimmed(text).ends_with("```") &&
      inside->find("\n```") == npos) {
    text = *inside;
  }
  return std::string(without_blank_ends(text));
}

/// The answer itself, or else a fenced block among other words.
std::optional<Value> json_in(std::string_view answer) {
  for (const std::string_view text : {answer, fenced(answer).value_or("")}) {
    try {
      return parse_json(text);
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

Chat::Chat(const ChatOptions& options, Endpoint endpoint, Traffic& traffic)
    : options_(options), endpoint_(std::move(endpoint)), traffic_(traffic) {}

std::string Chat::ask(const Question& question) const {
  int attempts = 0;
  return complete(opening(question), {}, attempts);
}

Value Chat::ask_for_json(const Question& question, const JsonSchema& schema, bool enforce) const {
  const Row described{
      {"name", "answer"}, {"schema", schema.source()}, {"strict", schema.is_strict()}};
  const Value format = enforce ? Row{{"type", "json_schema"}, {"json_schema", described}} : Value();
  List messages = opening(question);
  for (int attempts = 0, corrections = 0;; ++corrections) {
    const std::string answer = complete(messages, format, attempts);
    const std::optional<Value> value = json_in(answer);
    const std::string fault = value ? schema.fault_in(*value) : "";
    if (value && fault.empty()) return *value;
    const std::string complaint = value
                                      ? fmt::format("The reply does not fit the schema: {}.", fault)
                                      : "The reply is not JSON.";
    if (corrections == kMaxCorrections || attempts >= options_.maxRetry) throw Error(complaint);
    messages.emplace_back(message("assistant", answer.empty() ? "(nothing)" : answer));
    messages.emplace_back(
        message("user", complaint + " Reply again, with only the corrected JSON."));
  }
}

List Chat::opening(const Question& question) const {
  List messages;
  if (!options_.systemPrompt.empty())
    messages.emplace_back(message("system", options_.systemPrompt));
  const List parts{Row{{"type", "text"}, {"text", question.text}},
                   Row{{"type", "image_url"}, {"image_url", Row{{"url", question.picture}}}}};
  messages.emplace_back(message("user", question.picture.empty() ? Value(question.text) : parts));
  return messages;
}

std::string Chat::complete(const List& messages, const Value& format, int& attempts) const {
  Row request{{"model", options_.model}, {"messages", messages}};
  if (options_.temperature) request.set("temperature", *options_.temperature);
  if (options_.maxTokens > 0) {
    // OpenAI's reasoning models refuse the older name, and some other servers ignore the newer.
    request.set(endpoint_.base == openai().base ? "max_completion_tokens" : "max_tokens",
                options_.maxTokens);
  }
  if (!format.is_null()) request.set("response_format", format);
  std::string body = to_json(request);
  std::string answer;
  traffic_.take_turn(options_.maxConcurrency,
                     [&] { answer = exchange(std::move(body), attempts); });
  const std::string& key = endpoint_.key;
  for (std::size_t at = 0; key.size() >= kShortestRealKey && (at = answer.find(key, at)) != npos;) {
    answer.replace(at, key.size(), "[key]");
  }
  return unwrapped(answer);
}

/// Sends a request until it is answered, or there is no hope or no attempt left.
std::string Chat::exchange(std::string body, int& attempts) const {
  HttpRequest request{.method = HttpRequest::Method::post,
                      .url = endpoint_.base + "/chat/completions",
                      .headers = {{"content-type", "application/json"}},
                      .body = std::move(body),
                      .timeout_seconds = options_.timeout,
                      .timeout_is_total = true};
  if (!endpoint_.key.empty()) request.headers["authorization"] = "Bearer " + endpoint_.key;
  for (;;) {
    traffic_.await_clearance();
    ++attempts;
    Reply reply;
    int status = 0;
    bool unreachable = false;
    try {
      const HttpResponse response = send_http(request);
      status = response.status;
      reply = read_reply(response);
    } catch (const HttpTimeout&) {
      reply = {Outcome::passing,
               fmt::format("No reply came within {} s. See `timeout`.", options_.timeout)};
    } catch (const Error& error) {
      unreachable = true;
      reply = {Outcome::passing,
               fmt::format("No reply came from {}. {}", endpoint_.base, error.what())};
    }
    if (reply.outcome == Outcome::complete) {
      traffic_.note_success();
      return std::move(reply.text);
    }

    const double wait = reply.retry_after.value_or(0);
    const bool passing = reply.outcome == Outcome::passing;
    const bool too_late = passing && wait > std::max(kPatience, options_.delay);
    if (passing && !too_late) {
      traffic_.hold_off(wait);
      if (attempts < options_.maxRetry) {
        pause_for(std::max(wait, back_off(attempts, options_.delay)));
        continue;
      }
    }

    std::string failure = reply.text + quoted(endpoint_, reply.quote);
    if (too_late)
      failure += fmt::format(" It asks for a wait of {:.0f} s, more than `delay`.", wait);
    if (passing && attempts > 1) failure += fmt::format(" That was attempt {}.", attempts);
    if ((status == 401 || status == 403) && endpoint_.key.empty())
      failure += " " + endpoint_.key_advice;
    // A server that has answered before may come back, so a long run is not given up for that.
    const bool never_worked =
        (unreachable || reply.outcome == Outcome::misset) && !traffic_.has_succeeded();
    if (never_worked || too_late || reply.outcome == Outcome::exhausted) traffic_.give_up(failure);
    if (reply.outcome == Outcome::too_long) throw TooLong(failure);
    throw Error(failure);
  }
}

}  // namespace octavo

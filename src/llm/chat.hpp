/// A client of OpenAI's chat completions API, which most servers of language models also speak.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "llm/endpoint.hpp"
#include "octavo/error.hpp"
#include "octavo/row.hpp"

namespace octavo {

class JsonSchema;
class Traffic;

/// The request, or its answer, did not fit the model. A shorter one might.
class TooLong : public Error {
 public:
  using Error::Error;
};

/// These are stages' parameters: see LanguageModel.
struct ChatOptions {
  std::string model;
  std::string systemPrompt;
  std::optional<double> temperature;
  int maxTokens = 0;
  int maxConcurrency = 8;
  int timeout = 300;
  int maxRetry = 6;
  int delay = 30;
};

struct Question {
  std::string text;
  std::string picture;  ///< A `data:` URL, or "".
};

/// Each question waits for its turn and its answer without a core: see `step_aside`. Failures are
/// Errors that never hold the key. Any thread may ask.
class Chat {
 public:
  Chat(const ChatOptions& options, Endpoint endpoint, Traffic& traffic);

  /// The model's answer, without any reasoning before it or a code fence around it.
  std::string ask(const Question& question) const;
  /// An answer that fits `schema`. A model whose answer does not is told why, and asked again.
  /// With `enforce`, the schema is also given to the API's structured output.
  Value ask_for_json(const Question& question, const JsonSchema& schema, bool enforce) const;

 private:
  List opening(const Question& question) const;
  std::string complete(const List& messages, const Value& format, int& attempts) const;
  std::string exchange(std::string body, int& attempts) const;

  const ChatOptions& options_;
  Endpoint endpoint_;
  Traffic& traffic_;
};

}  // namespace octavo

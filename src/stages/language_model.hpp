/// What the stages that ask a language model share. See docs/llm.md.
#pragma once

#include <optional>
#include <string>

#include "llm/chat.hpp"
#include "octavo/describe.hpp"

namespace octavo {

struct LanguageModel : ChatOptions {
  std::optional<std::string> apiBase;
  std::optional<std::string> apiKey;
  std::string prompt;
  const Provider* provider = &openai();

  static void params(auto& describe) {
    using Self = LanguageModel;
    describe
        .param("model", &Self::model, "The model's name, as the server knows it.",
               {.required = true})
        .param("apiBase", &Self::apiBase,
               "The API's address, such as `http://127.0.0.1:8080/v1`. Pages are sent there.",
               {.address = true})
        .param("apiKey", &Self::apiKey,
               "The API's key, if not the environment's. It is never saved.", {.secret = true})
        .param("prompt", &Self::prompt, "What to ask.")
        .param("systemPrompt", &Self::systemPrompt, "The system message; empty sends none.",
               {.advanced = true})
        .param("temperature", &Self::temperature,
               "How freely the model chooses its words; unset leaves it to the server.",
               {.min = 0, .max = 2})
        .param("maxTokens", &Self::maxTokens, "The longest reply; 0 leaves it to the server.",
               {.min = 0, .advanced = true})
        .param("maxConcurrency", &Self::maxConcurrency,
               "The most requests that are under way at once.",
               {.min = 1, .max = 256, .advanced = true})
        .param("timeout", &Self::timeout, "The seconds that one request may take.",
               {.min = 1, .max = 86400, .advanced = true})
        .param("maxRetry", &Self::maxRetry, "The most attempts for one answer, the first included.",
               {.min = 1, .max = 100, .advanced = true})
        .param("delay", &Self::delay, "The longest back-off between attempts, in seconds.",
               {.min = 0, .max = 86400, .advanced = true});
  }

  void check_address() const;
  Chat chat(const Call& call) const;
};

/// The Image, resized by `scale`, as Question::picture. It holds the pixels and no metadata.
std::string picture_url(const Image& image, double scale = 1);

}  // namespace octavo

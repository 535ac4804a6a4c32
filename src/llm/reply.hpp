/// What an answer of the chat completions API means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ports/http.hpp"

namespace octavo {

struct Reply {
  enum class Outcome : std::uint8_t {
    complete,
    passing,    ///< The same request may succeed later.
    too_long,   ///< The request or its answer did not fit the model.
    declined,   ///< This request will not succeed, though others may.
    misset,     ///< The key, the address or the model is wrong.
    exhausted,  ///< The account has nothing left to spend.
  };

  Outcome outcome = Outcome::complete;
  std::string text;  ///< The model's answer if it is complete, and otherwise a sentence on why not.
  std::string quote;                  ///< The server's own words on that. They may hold the key.
  std::optional<double> retry_after;  ///< Seconds.
};

Reply read_reply(const HttpResponse& response);

}  // namespace octavo

/// A text, then a checkpoint's files, each under a line with its name.
#include "text/tokenizer/tokenizer.hpp"

#include <span>

#include "fuzz/target.hpp"

namespace octavo::fuzz {
namespace {

void run(std::string_view input) {
  const auto texts = parts(input, 1);
  const Tokenizer tokenizer(read_tokenizer([&](const std::string& name) -> std::optional<Bytes> {
    for (const std::string_view file : std::span(texts).subspan(1)) {
      if (file.starts_with(name + "\n")) return Bytes(std::string(file.substr(name.size() + 1)));
    }
    return std::nullopt;
  }));
  for (const auto spaces : {Tokenizer::Spaces::keep, Tokenizer::Spaces::collapse}) {
    for (const Token& token : tokenizer.encode(texts[0], spaces)) {
      check(token.begin >= 0 && token.begin <= token.end && token.end <= std::ssize(texts[0]),
            "A token is a stretch of the text.");
    }
  }
}

const Registration registration("tokenizer", run);

}  // namespace
}  // namespace octavo::fuzz

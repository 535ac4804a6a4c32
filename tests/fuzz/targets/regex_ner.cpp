/// A text, then RegexNer's options.
#include "fuzz/target.hpp"
#include "octavo/json.hpp"

namespace octavo::fuzz {
namespace {

void run(std::string_view input) {
  const auto texts = parts(input, 2);
  const std::string text(texts[0]);
  const Row stage{{"type", "RegexNer"},
                  {"options", texts[1].empty() ? Row() : parse_json(texts[1])}};
  const Row row = transform(List{stage}, {Row{{"text", text}}}).at(0);
  const auto* ner = row["ner"].get_if<NerOutput>();
  if (ner == nullptr) return;
  for (const Entity& entity : ner->entities) {
    check(entity.start < entity.end && entity.end <= std::ssize(text) &&
              text.substr(entity.start, entity.end - entity.start) == entity.word,
          "An entity is a stretch of the text.");
    check(entity.score >= 0 && entity.score <= 1, "Scores are from 0 to 1.");
  }
}

const Registration registration("regex_ner", run);

}  // namespace
}  // namespace octavo::fuzz

#include "octavo/describe.hpp"
#include "stages/entities/mentions.hpp"
#include "stages/entities/tagger.hpp"

namespace octavo {
namespace {

struct Ner : EntityFinder, TaggerModel {
  double scoreThreshold = 0;

  static auto describe() {
    return Describe<Ner>("Ner", Group::entities,
                         "Find entities with a Hugging Face token-classification model.")
        .reads<Document>("text")
        .and_more()
        .writes<NerOutput>("ner")
        .keeps_input(true, true)
        .params_of<TaggerModel>()
        .params_of<EntityFinder>()
        .param("scoreThreshold", &Ner::scoreThreshold, "The lowest score to keep.",
               {.min = 0, .max = 1});
  }

  NerOutput apply(const Call& call) const {
    return entities(call, [&](std::string_view text) {
      std::vector<Mention> mentions = tag(call, text);
      std::erase_if(mentions, [&](const Mention& found) { return found.score < scoreThreshold; });
      return mentions;
    });
  }
};

const Registration<Ner> registration;

}  // namespace
}  // namespace octavo

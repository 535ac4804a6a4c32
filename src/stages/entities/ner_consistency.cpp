#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "octavo/describe.hpp"
#include "stages/entities/vocabulary.hpp"
#include "text/box_ranges.hpp"

namespace octavo {
namespace {

bool has_boxes_of(const Entity& whole, const Entity& part) {
  return std::ranges::all_of(
      part.boxes, [&](const Box& box) { return std::ranges::count(whole.boxes, box) > 0; });
}

struct NerConsistency {
  std::string scope = "document";
  int minLength = 3;
  double minScore = 0;
  bool resolveConflicts = true;
  bool overrideModelLabels = true;
  bool nameParts = false;

  static auto describe() {
    return Describe<NerConsistency>("NerConsistency", Group::entities,
                                    "Tag every other mention, in the file, of what was found once.")
        .reads<NerOutput>("ner")
        .reads<Document>("text")
        .writes<NerOutput>("ner")
        .scope(Scope::file)
        .keeps_input(true, true)
        .param("scope", &NerConsistency::scope, "Pool the entities of each file, or of each row.",
               {.choices = {"document", "row"}})
        .param("minLength", &NerConsistency::minLength,
               "The fewest letters and digits in an entity that is looked for again.", {.min = 0})
        .param("minScore", &NerConsistency::minScore,
               "The lowest score of an entity that is looked for again.", {.min = 0, .max = 1})
        .param("resolveConflicts", &NerConsistency::resolveConflicts,
               "Give a phrase only its best label.")
        .param("overrideModelLabels", &NerConsistency::overrideModelLabels,
               "Also give that label to mentions that already had another.")
        .param("nameParts", &NerConsistency::nameParts,
               "Also look for each word of a person's name, where it has a capital.");
  }

  Outputs gather(std::span<const Call> calls) const {
    const bool pooled = scope == "document";
    const Vocabulary pool = vocabulary(calls.first(pooled ? calls.size() : 0));
    Outputs outputs(calls.size());
    parallel_for(calls.size(), [&](std::size_t i) {
      outputs[i] = {.value = pooled ? tagged(calls[i], pool)
                                    : tagged(calls[i], vocabulary(calls.subspan(i, 1))),
                    .from = i};
    });
    return outputs;
  }

 private:
  Vocabulary vocabulary(std::span<const Call> calls) const {
    Vocabulary words({static_cast<std::size_t>(minLength), nameParts, nameParts});
    for (const Call& call : calls) {
      for (const Entity& entity : call.input<NerOutput>().entities) {
        if (entity.score >= minScore) words.add(entity);
      }
    }
    return words;
  }

  /// An entity gives way only to a tag that covers all of it.
  NerOutput tagged(const Call& call, const Vocabulary& words) const {
    const auto& given = call.input<NerOutput>(0);
    const auto& document = call.input<Document>(1);
    const std::string& text = document.text;
    const BoxRanges ranges(document);
    std::vector<Entity> tags;
    for (Mention& found : words.find(text, !resolveConflicts)) {
      tags.push_back({std::move(found.label), found.score,
                      text.substr(found.begin, found.end - found.begin),
                      static_cast<int>(found.begin), static_cast<int>(found.end),
                      ranges.boxes(found.begin, found.end)});
    }
    std::vector<Entity> kept;
    std::vector<bool> needless(tags.size());
    for (const Entity& entity : given.entities) {
      if (!absorb(entity, tags, needless)) kept.push_back(entity);
    }
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if (!needless[i]) kept.push_back(std::move(tags[i]));
    }
    std::ranges::stable_sort(kept, {},
                             [](const Entity& e) { return std::tie(e.start, e.entity_group); });
    return {.path = given.path,
            .entities = std::move(kept),
            .text = std::make_shared<const std::string>(text)};
  }

  /// Whether a tag stands in for `entity`. Marks the tags that `entity` stands in for instead.
  bool absorb(const Entity& entity, std::vector<Entity>& tags, std::vector<bool>& needless) const {
    bool absorbed = false;
    for (auto tag = std::ranges::upper_bound(tags, entity.start, {}, &Entity::end);
         tag != tags.end() && tag->start < entity.end; ++tag) {
      const bool inside = entity.start <= tag->start && tag->end <= entity.end;
      const bool around = tag->start <= entity.start && entity.end <= tag->end &&
                          tag->word.find(entity.word) != std::string::npos &&
                          has_boxes_of(*tag, entity);
      const bool same_label = tag->entity_group == entity.entity_group;
      if (around && (!inside || same_label || overrideModelLabels)) {
        absorbed = true;
        if (inside && same_label) tag->score = entity.score;
      } else if (inside && (same_label || resolveConflicts) && has_boxes_of(entity, *tag)) {
        needless[tag - tags.begin()] = true;
      }
    }
    return absorbed;
  }
};

const Registration<NerConsistency> registration;

}  // namespace
}  // namespace octavo

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "octavo/describe.hpp"
#include "text/box_ranges.hpp"

namespace octavo {
namespace {

/// Moves entities' offsets onto another Document that holds their boxes.
class Target {
 public:
  explicit Target(const Document& document) : text_(document.text) {
    const BoxRanges ranges(document);
    for (const BoxRange& range : ranges.all())
      ranges_[identity(document.bboxes[range.box])] = range;
  }

  void rebase(Entity& entity) const {
    std::size_t begin = text_.size();
    std::size_t end = 0;
    for (const Box& box : entity.boxes) {
      const auto found = ranges_.find(identity(box));
      if (found == ranges_.end()) continue;
      begin = std::min(begin, found->second.start);
      end = std::max(end, found->second.end);
    }
    const bool by_boxes = begin < end;
    if (!by_boxes && is_in_place(entity)) return;
    const std::size_t word =
        by_boxes ? text_.substr(0, end).find(entity.word, begin) : text_.find(entity.word);
    if (word != std::string_view::npos) {
      begin = word;
      end = word + entity.word.size();
    } else if (!by_boxes) {
      return;
    }
    entity.start = static_cast<int>(begin);
    entity.end = static_cast<int>(end);
    entity.word = text_.substr(begin, end - begin);
  }

 private:
  bool is_in_place(const Entity& entity) const {
    const auto start = static_cast<std::size_t>(entity.start);
    return start <= text_.size() && text_.substr(start, entity.end - entity.start) == entity.word;
  }

  using Identity = std::tuple<int, int, int, int, std::string>;
  static Identity identity(const Box& box) {
    return {box.x, box.y, box.width, box.height, box.text};
  }

  std::string_view text_;
  std::map<Identity, BoxRange> ranges_;
};

auto span_of(const Entity& entity) {
  return std::tie(entity.start, entity.end, entity.entity_group, entity.word);
}

/// Of sorted entities with one span, leaves one, with the best score and all of their boxes.
std::vector<Entity> without_repeats(std::vector<Entity> entities) {
  std::vector<Entity> kept;
  for (Entity& entity : entities) {
    if (kept.empty() || span_of(kept.back()) != span_of(entity)) {
      kept.push_back(std::move(entity));
      continue;
    }
    Entity& first = kept.back();
    first.score = std::max(first.score, entity.score);
    for (Box& box : entity.boxes) {
      if (std::ranges::count(first.boxes, box) == 0) first.boxes.push_back(std::move(box));
    }
  }
  return kept;
}

struct NerMerger {
  std::string documentCol = "merged";
  std::string dedupe = "span";

  static auto describe() {
    return Describe<NerMerger>("NerMerger", Group::entities,
                               "Unite the entities of several stages, on the text of one Document.")
        .reads<NerOutput>("ner")
        .reads<NerOutput>("delta_ner")
        .and_more()
        .writes<NerOutput>("ner")
        .reads_failures()
        .keeps_input(true, true)
        .param("documentCol", &NerMerger::documentCol,
               "The Document that offsets are to refer to. \"\" leaves them as they are.",
               {.reads = {Kind::document}})
        .param("dedupe", &NerMerger::dedupe, "Whether entities of one span and label become one.",
               {.choices = {"span", "none"}});
  }

  /// If an input failed, the result has both the others' entities and that failure.
  NerOutput apply(const Call& call) const {
    NerOutput merged;
    for (const Value& input : call.inputs()) {
      if (input.is_null() || input.exception() == kNoEmbeddedImages) continue;
      const auto& ner = input.get<NerOutput>();
      if (merged.exception.empty()) merged.exception = ner.exception;
      if (!merged.text) merged.text = ner.text;
      merged.entities.insert(merged.entities.end(), ner.entities.begin(), ner.entities.end());
    }
    if (!documentCol.empty()) {
      const Value document = call.optional_input("documentCol");
      if (document.is_null()) {
        fail("There is no Document in the column \"{}\". Set `documentCol`.", documentCol);
      }
      if (!document.exception().empty()) return {.exception = std::string(document.exception())};
      const Target target(document.get<Document>());
      for (Entity& entity : merged.entities) target.rebase(entity);
      merged.text = std::make_shared<const std::string>(document.get<Document>().text);
    }
    std::ranges::stable_sort(merged.entities, {}, span_of);
    if (dedupe == "span") merged.entities = without_repeats(std::move(merged.entities));
    return merged;
  }
};

const Registration<NerMerger> registration;

}  // namespace
}  // namespace octavo

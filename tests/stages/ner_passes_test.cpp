#include <gmock/gmock.h>

#include <sstream>

#include "support/entities.hpp"
#include "text/box_ranges.hpp"
#include "text/layout.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Document line(const std::string& text, int y = 0) {
  std::vector<Box> boxes;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    boxes.push_back({word, 1, 100 * static_cast<int>(boxes.size()), y, 90, 20});
  }
  return plain_document(boxes);
}

Entity entity(const Document& document, const char* label, const std::string& word, double score) {
  const std::size_t at = document.text.find(word);
  return {label,
          score,
          word,
          static_cast<int>(at),
          static_cast<int>(at + word.size()),
          BoxRanges(document).boxes(at, at + word.size())};
}

Row page(const char* path, int number, const Document& text, std::vector<Entity> entities = {}) {
  return {{"path", path},
          {"page", number},
          {"text", text},
          {"ner", NerOutput{.entities = std::move(entities)}}};
}

std::vector<std::string> tags(const Row& row) { return summary(row.get<NerOutput>("ner")); }

TEST(NerConsistency, PoolsEachFileAlone) {
  const Document first = line("ask Ada Brown");
  const Document later = line("ADA BROWN, not Adam; Brown is brown");
  const std::vector rows{page("a", 0, first, {entity(first, "PER", "Ada Brown", 0.9)}),
                         page("a", 1, later), page("b", 0, later)};
  const std::vector<Row> whole = Pipeline{Stage("NerConsistency", {})}.transform(rows);
  EXPECT_THAT(tags(whole[1]), ElementsAre("PER ADA BROWN@0"));
  EXPECT_EQ(whole[1].get<NerOutput>("ner").entities[0].boxes.size(), 2);
  EXPECT_THAT(tags(whole[2]), IsEmpty());
  EXPECT_THAT(tags(Pipeline{Stage("NerConsistency", {{"nameParts", true}})}.transform(rows)[1]),
              ElementsAre("PER ADA BROWN@0", "PER Brown@21"));
  EXPECT_THAT(tags(Pipeline{Stage("NerConsistency", {{"scope", "row"}})}.transform(rows)[1]),
              IsEmpty());
}

TEST(NerConsistency, NeverLetsAPartEraseTheWhole) {
  const Document text = line("Ada met Ada Brown");
  const Row row =
      page("a", 0, text, {entity(text, "PER", "Ada", 0.9), entity(text, "PER", "Ada Brown", 0.4)});
  EXPECT_THAT(tags(Pipeline{Stage("NerConsistency", {{"minScore", 0.5}})}.transform({row})[0]),
              ElementsAre("PER Ada@0", "PER Ada Brown@8"));
}

TEST(NerConsistency, SettlesLabelsAsAsked) {
  const Document text = line("Paris or PARIS");
  const Row row =
      page("a", 0, text, {entity(text, "PER", "Paris", 0.5), entity(text, "LOC", "PARIS", 0.9)});
  const auto with = [&](const Row& options) {
    return tags(Pipeline{Stage("NerConsistency", options)}.transform({row})[0]);
  };
  EXPECT_THAT(with({}), ElementsAre("LOC Paris@0", "LOC PARIS@9"));
  EXPECT_THAT(with({{"overrideModelLabels", false}}), ElementsAre("PER Paris@0", "LOC PARIS@9"));
  EXPECT_EQ(with({{"resolveConflicts", false}}).size(), 4);
}

TEST(NerMerger, RebasesByBoxesAndKeepsOffsetsWithinThem) {
  const Document top = line("Ada, again");
  const Document bottom = line("by (Ada)", 50);
  std::vector<Box> all = top.bboxes;
  all.insert(all.end(), bottom.bboxes.begin(), bottom.bboxes.end());
  Row row{{"merged", plain_document(all)},
          {"ner",
           NerOutput{.entities = {entity(top, "PER", "Ada", 0.5), entity(top, "PER", "Ada", 0.8)}}},
          {"delta_ner", NerOutput{.entities = {entity(bottom, "PER", "Ada", 0.9)}}}};
  const Pipeline merger{Stage("NerMerger", {})};
  const Row merged = merger.transform({row})[0];
  EXPECT_THAT(tags(merged), ElementsAre("PER Ada@0", "PER Ada@15"));
  EXPECT_EQ(merged.get<NerOutput>("ner").entities[0].score, 0.8);

  row.set("delta_ner", NerOutput{.exception = "Ner: No model."});
  const NerOutput partial = merger.transform({row})[0].get<NerOutput>("ner");
  EXPECT_EQ(partial.exception, "Ner: No model.");
  EXPECT_EQ(partial.entities.size(), 1);
}

TEST(NerMerger, KeepsEachMentionInATextWithoutBoxes) {
  const Row row{{"merged", Document{.text = "Ada met Ada"}},
                {"ner", NerOutput{.entities = {{"PER", 1, "Ada", 0, 3}, {"PER", 1, "Ada", 8, 11}}}},
                {"delta_ner", NerOutput{.entities = {{"VERB", 1, "met", 0, 3}}}}};
  EXPECT_THAT(tags(Pipeline{Stage("NerMerger", {})}.transform({row})[0]),
              ElementsAre("PER Ada@0", "VERB met@4", "PER Ada@8"));
}

}  // namespace
}  // namespace octavo::test

#include <gmock/gmock.h>

#include <random>

#include "octavo/json.hpp"
#include "support/entities.hpp"
#include "support/files.hpp"
#include "support/tiny_models.hpp"
#include "text/layout.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GlinerNerTest : public testing::TestWithParam<bool> {
 protected:
  Stage stage(Row options = {}) const {
    options.set("model", model);
    if (options["labels"].is_null()) options.set("labels", List{"who", "a place"});
    return {"GlinerNer", options};
  }
  std::vector<std::string> find(const std::string& text, const Row& options = {}) const {
    return summary(find_entities(stage(options), {.text = text}));
  }

  bool token_level = GetParam();
  TempFolder folder;
  std::string model = write_tiny_gliner(folder.path(), token_level);
};
INSTANTIATE_TEST_SUITE_P(SpanAndToken, GlinerNerTest, testing::Bool());

TEST_P(GlinerNerTest, KeepsTheBestOfOverlappingSpansAndThoseThatOnlyTouch) {
  EXPECT_THAT(find("Dear Ann  Lee Zürich"), ElementsAre("who Ann  Lee@5", "a place Zürich@14"));
}

TEST_P(GlinerNerTest, GivesScoresBoxesAndJson) {
  const std::vector<Box> boxes{{"Zürich", 1, 0, 0, 60, 10}, {"Ann", 1, 400, 0, 30, 10}};
  const NerOutput output = find_entities(stage(), formatted_document(boxes));
  ASSERT_EQ(output.entities.size(), 2) << output.exception;
  EXPECT_NEAR(output.entities[0].score, 0.7311, 1e-4);
  EXPECT_THAT(output.entities[1].boxes, ElementsAre(boxes[1]));
  EXPECT_EQ(parse_json(output.json)["0"]["end"].number(), output.entities[0].end - 1);  // ü
}

TEST_P(GlinerNerTest, FiltersByLabelAndScore) {
  EXPECT_THAT(find("Ann Zürich", {{"threshold", 0.8}}), ElementsAre("who Ann@0"));
  EXPECT_THAT(find("Ann Zürich", {{"whiteList", List{"a place"}}}),
              ElementsAre("a place Zürich@4"));
}

TEST_P(GlinerNerTest, BlankTextOrNoLabelsGiveNoEntities) {
  EXPECT_THAT(find(" \n\u200b"), IsEmpty());
  EXPECT_THAT(find("Ann", {{"labels", List{}}}), IsEmpty());
}

TEST_P(GlinerNerTest, MarkersInTheTextAndLabelsStayText) {
  EXPECT_THAT(
      find("<<ENT>> [SEP] \u200b Zürich", {{"labels", List{"<<ENT>>", "<<ENT>>", "<<SEP>>"}}}),
      ElementsAre("<<SEP>> Zürich@18"));
}

TEST_P(GlinerNerTest, ReadsCapitalsButReportsThemAsWritten) {
  EXPECT_THAT(find("İZMİR ANN LEE, ZÜRICH"), ElementsAre("who ANN LEE@8", "a place ZÜRICH@17"));
  EXPECT_THAT(find("ANN LEE", {{"normaliseCasing", false}}), IsEmpty());
  EXPECT_THAT(find("mostly small, ANN LEE"), IsEmpty());
}

TEST_P(GlinerNerTest, NothingIsLostOrCutAtTheEdgeOfAWindow) {
  std::mt19937 random(7);
  std::string text;
  std::vector<std::string> expected;
  for (int i = 0; i < 200; ++i) {
    for (auto filler = 2 + random() % 9; filler-- > 0;) text += "so ";
    std::string word = "Ann";
    for (auto more = random() % 3; more > 0; --more) word += " Lee";
    expected.push_back("who " + word + "@" + std::to_string(text.size()));
    text += word + " ";
  }
  for (const int length : {1, 60, 500}) {
    EXPECT_EQ(find(text, {{"chunkLength", length}}), expected) << length;
  }
}

TEST_P(GlinerNerTest, NamesAGraphThatDoesNotMatchItsConfiguration) {
  folder.write("gliner_config.json",
               token_level ? "{}" : R"({"span_mode": "token_level", "max_width": 3})");
  EXPECT_THAT(find("Ann"), ElementsAre(HasSubstr("Export it again")));
}

}  // namespace
}  // namespace octavo::test

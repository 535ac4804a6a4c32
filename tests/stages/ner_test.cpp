#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "support/entities.hpp"
#include "support/files.hpp"
#include "support/tiny_models.hpp"
#include "text/layout.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class NerTest : public testing::Test {
 protected:
  Stage stage(Row options = {}) const {
    options.set("model", model);
    return {"Ner", options};
  }
  std::vector<std::string> find(const std::string& text, const Row& options = {}) const {
    return summary(find_entities(stage(options), {.text = text}));
  }

  TempFolder folder;
  std::string model = write_tiny_tagger(folder.path());
};

TEST_F(NerTest, JoinsWordsAndSubwordsAtEitherPrecision) {
  for (const bool quantize : {true, false}) {
    EXPECT_THAT(find("Zürich, says Ann\n  Lee. Ann Ann", {{"quantize", quantize}}),
                ElementsAre("LOC Zürich@0", "PER Ann\n  Lee@14", "PER Ann@25", "PER Ann@29"));
  }
}

TEST_F(NerTest, AnEntityCrossesALineThatWrapsButNotOneThatWasEnded) {
  EXPECT_THAT(find("Ms Ann\nLee Instruments Ltd"), ElementsAre("PER Ann@3", "PER Lee@7"));
  EXPECT_THAT(find("a letter from Ann\nLee about the crates"), ElementsAre("PER Ann\nLee@14"));
}

TEST_F(NerTest, BlankTextHasNoEntities) {
  EXPECT_THAT(find(""), IsEmpty());
  EXPECT_THAT(find(" \n\u200b "), IsEmpty());
}

TEST_F(NerTest, FiltersByGroupAndScore) {
  EXPECT_THAT(find("Ann in Zürich", {{"whiteList", List{"LOC"}}}), ElementsAre("LOC Zürich@7"));
  EXPECT_THAT(find("Ann in Zürich", {{"scoreThreshold", 0.95}}), ElementsAre("PER Ann@0"));
}

TEST_F(NerTest, LongTextLosesAndDoublesNothing) {
  std::mt19937 random(7);
  std::string text;
  std::vector<std::string> expected;
  for (int i = 0; i < 200; ++i) {
    for (auto filler = random() % 9; filler-- > 0;) text += "so ";
    const bool person = random() % 2 == 0;
    std::string word = person ? "Ann" : "Zürich";
    // Some names are longer than a whole window.
    for (auto more = random() % 50; person && more > 0; --more) word += " Lee";
    expected.push_back((person ? "PER " : "LOC ") + word + "@" + std::to_string(text.size()));
    text += word + " ";
  }
  EXPECT_EQ(find(text), expected);
}

TEST_F(NerTest, AnEntityHasExactlyTheBoxesOfItsWords) {
  const std::vector<Box> boxes{{"Leeward", 1, 0, 0, 70, 10},
                               {"Ann", 1, 400, 0, 30, 10},
                               {"Lee,", 1, 200, 60, 40, 10},
                               {"of", 1, 250, 60, 20, 10},
                               {"(Zürich)", 1, 500, 60, 80, 10}};
  for (const Document& document : {plain_document(boxes), formatted_document(boxes)}) {
    const NerOutput output = find_entities(stage(), document);
    ASSERT_EQ(output.entities.size(), 2) << output.exception;
    EXPECT_THAT(output.entities[0].boxes, ElementsAre(boxes[1], boxes[2]));
    EXPECT_THAT(output.entities[1].boxes, ElementsAre(boxes[4]));
    EXPECT_EQ(*output.text, document.text);
  }
}

TEST_F(NerTest, SeveralInputsAreReadApartAndTheLastComesFirst) {
  const Pipeline pipeline{stage({{"inputCols", List{"a", "b"}}})};
  const Row row{{"a", Document{.text = "Lee"}}, {"b", Document{.text = "Zürich Ann"}}};
  const auto output = pipeline.transform({row}).at(0).get<NerOutput>("ner");
  EXPECT_THAT(summary(output), ElementsAre("LOC Zürich@0", "PER Ann@8", "PER Lee@12"));
  EXPECT_EQ(*output.text, "Zürich Ann\nLee");
}

TEST_F(NerTest, AFailedDocumentIsNotAnEmptyResult) {
  EXPECT_THAT(find_entities(stage(), {.exception = "Ocr: no."}).exception, HasSubstr("Ocr: no."));
}

TEST_F(NerTest, NamesAnUnknownArchitecture) {
  folder.write("config.json", R"({"model_type": "deberta-v2"})");
  EXPECT_THAT(find("Ann"), ElementsAre(HasSubstr("of type \"deberta-v2\". Choose a BERT")));
}

TEST_F(NerTest, NamesWeightsThatAreCutShort) {
  const auto file = folder.path() / "model.safetensors";
  std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
  EXPECT_THAT(find("Ann"), ElementsAre(HasSubstr("model.safetensors: it is cut short")));
}

TEST_F(NerTest, RefusesAModelWithNoTags) {
  folder.write("model.safetensors", safetensors_file({}));
  EXPECT_THAT(find("Ann"), ElementsAre(HasSubstr("was not trained to find entities")));
}

}  // namespace
}  // namespace octavo::test

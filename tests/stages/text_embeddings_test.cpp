#include <gmock/gmock.h>

#include <filesystem>
#include <numeric>

#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "support/files.hpp"
#include "support/tiny_models.hpp"

namespace octavo::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class TextEmbeddingsTest : public testing::Test {
 protected:
  EmbeddingsOutput embed(const std::string& text) const {
    return Pipeline{stage}
        .transform({Row{{"text", text}}})
        .at(0)
        .get<EmbeddingsOutput>("embeddings");
  }

  TempFolder folder;
  Stage stage{"TextEmbeddings", {{"model", write_tiny_tagger(folder.path())}}};
};

TEST_F(TextEmbeddingsTest, AveragesTheTokensUpToTheModelsLimit) {
  folder.write("sentence_bert_config.json", R"({"max_seq_length": 4})");
  // [CLS] and [SEP] point along the first axis, "Ann" along the second and "Lee" along the third.
  const double high = std::sqrt(7.0);
  const double low = -1 / high;
  const double once = (high + 3 * low) / 4;
  const std::vector expected{(high + low) / 2, once, once, low, low, low, low, low};
  EXPECT_THAT(embed("Ann Lee Zürich").data, Pointwise(DoubleNear(1e-5), expected));
}

TEST_F(TextEmbeddingsTest, FollowsTheModelsPoolingAndNormalisation) {
  folder.write("modules.json", R"([{"type": "m.Pooling", "path": "p"}, {"type": "m.Normalize"}])");
  std::filesystem::create_directory(folder.path() / "p");
  folder.write("p/config.json",
               R"({"pooling_mode_cls_token": true, "pooling_mode_max_tokens": false})");
  const std::vector<double> vector = embed("Ann").data;
  EXPECT_EQ(vector, embed("Lee").data);
  EXPECT_NEAR(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0), 1, 1e-9);
}

TEST_F(TextEmbeddingsTest, NamesAModuleThatIsNotImplemented) {
  folder.write("modules.json", R"([{"type": "m.Dense"}])");
  EXPECT_THAT(embed("Ann").exception, HasSubstr("uses m.Dense"));
}

TEST_F(TextEmbeddingsTest, ChunksGiveARowEachAndABlankTextStillGivesOne) {
  const Pipeline pipeline{Stage("TextSplitter", {{"chunk_size", 9}}),
                          stage.with("inputCol", "chunks")};
  const auto rows =
      pipeline.transform({Row{{"document", "Ann Lee\n\nZürich"}}, Row{{"document", " "}}});
  ASSERT_EQ(rows.size(), 3);
  EXPECT_THAT(rows[0].get<TextChunks>("chunks").chunks, ElementsAre("Ann Lee", "Zürich"));
  EXPECT_EQ(rows[1].get<std::string>("chunk"), "Zürich");
  EXPECT_EQ(rows[1].get<EmbeddingsOutput>("embeddings").data, embed("Zürich").data);
  EXPECT_EQ(rows[2].failure(), "");
}

TEST_F(TextEmbeddingsTest, AListOfStringsGivesAVectorForEachInItsOrder) {
  const auto rows = Pipeline{stage}.transform(
      {Row{{"text", List{"Zürich", "Ann"}}}, Row{{"text", List{"Ann", 7}}}});
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].get<EmbeddingsOutput>("embeddings").data, embed("Zürich").data);
  EXPECT_EQ(rows[1].get<EmbeddingsOutput>("embeddings").data, embed("Ann").data);
  EXPECT_EQ(rows[1].get<std::string>("chunk"), "Ann");
  EXPECT_THAT(rows[2].failure(), HasSubstr("Item 2 of the list"));
}

TEST(TextSplitter, RefusesAnOverlapThatLeavesNoRoom) {
  EXPECT_THROW(Stage("TextSplitter", {{"chunk_overlap", 500}}), ConfigError);
}

}  // namespace
}  // namespace octavo::test

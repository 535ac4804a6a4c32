#include <gmock/gmock.h>

#include "pipeline/stages.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string fault(const Pipeline& pipeline) {
  try {
    pipeline.output_columns({{"path", Kind::string}, {"content", Kind::bytes}});
    return "";
  } catch (const ConfigError& error) {
    return error.what();
  }
}

TEST(Wiring, NamesTheNearestColumn) {
  EXPECT_EQ(
      fault({Split{}, copy({{"inputCol", "txet"}})}),
      R"(Custom reads the column "txet", which nothing writes before it. Did you mean "text"?)");
  EXPECT_THAT(fault({Split{}, copy({{"inputCol", "text.txt"}})}),
              HasSubstr(R"(Did you mean "text"?)"));
  EXPECT_THAT(fault({Split{}, copy().with({.when = Row{{"path", "no.x"}, {"exists", true}}})}),
              HasSubstr(R"(the column "no")"));
}

TEST(Wiring, RefusesTheWrongKindBeforeAnyPage) {
  const Pipeline pipeline{Split{}, copy({{"inputCol", "page"}})};
  EXPECT_EQ(fault(pipeline),
            R"(Custom needs Document or NerOutput in the column "page", which holds integer.)");
  EXPECT_THROW(pipeline.stream(files({"a"})), ConfigError);
}

TEST(Wiring, AColumnLivesAsLongAsItIsRead) {
  const Stage reader = copy({{"inputCol", "out"}, {"outputCol", "last"}, {"keepInputData", true}})
                           .with({.when = Row{{"path", "text.text"}, {"eq", "a"}}});
  const Pipeline pipeline{Split{}, copy(), reader};
  const auto rows = pipeline.transform(files({"a"}));
  EXPECT_THAT(names(rows[0]), ElementsAre("path", "page", "out", "last"));
  EXPECT_EQ(pipeline.output_columns({{"path", Kind::string}, {"content", Kind::bytes}}),
            (Columns{{"path", Kind::string},
                     {"page", Kind::integer},
                     {"out", Kind::document},
                     {"last", Kind::document}}));
}

TEST(Wiring, KeepInputDataIsObeyedWhenGiven) {
  const auto rows =
      Pipeline{Stage(Split{}, {{"keepInputData", true}}), copy()}.transform(files({"a"}));
  EXPECT_THAT(names(rows[0]), ElementsAre("path", "content", "page", "out"));
  EXPECT_THAT(fault({Split{}, copy({{"keepInputData", false}}), copy()}),
              HasSubstr(R"(Custom#2 reads the column "text", which Custom removes)"));
}

TEST(Wiring, BringsBoxesIntoTheFirstInputsFrame) {
  const auto rows =
      Pipeline{Split{.resolution = 300}, Stage(Split{.resolution = 72}, {{"outputCol", "points"}}),
               copy({{"inputCols", List{"text", "points"}}})}
          .transform(files({"a"}));
  EXPECT_THAT(rows[0].get<Document>("out").bboxes, ElementsAre(Box{"a", 1, 300, 300, 300, 300}));
}

TEST(Wiring, RefusesBoxesOfAnotherPicture) {
  EXPECT_THAT(fault({Split{}, copy({{"outputCol", "crop"}}, Frame::own),
                     copy({{"inputCols", List{"text", "crop"}}})}),
              HasSubstr(R"(cannot place the boxes of "crop" on "text")"));
}

TEST(Wiring, IdsAreUnique) {
  EXPECT_THROW((Pipeline{copy().with({.id = "a"}), copy().with({.id = "a"})}), ConfigError);
}

}  // namespace
}  // namespace octavo::test

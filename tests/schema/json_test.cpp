#include "octavo/json.hpp"

#include <gmock/gmock.h>

#include "octavo/error.hpp"

namespace octavo {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Json, KeepsOrderAndTypes) {
  const std::string text = R"({"z":[1,2.0,-0.25,true,null],"a":{"é":"\"\\\n\u0001😀"},"e":[]})";
  EXPECT_EQ(to_json(parse_json(text)), text);
}

TEST(Json, ReadsWhatWindowsSaves) {
  EXPECT_EQ(to_json(parse_json("\xEF\xBB\xBF[1,\r\n2]\r\n")), "[1,2]");
}

TEST(Json, NamesFaults) {
  EXPECT_THAT([] { parse_json("[1,\n2,]"); }, ThrowsMessage<Error>(HasSubstr("line 2")));
  EXPECT_THAT([] { parse_json(R"({"a":1,"a":2})"); }, ThrowsMessage<Error>(HasSubstr("twice")));
  EXPECT_THAT([] { parse_json(std::string(100000, '[')); },
              ThrowsMessage<Error>(HasSubstr("nested")));
}

TEST(Json, LeavesOutBinaryFieldsAndRepairsStrayBytes) {
  const Row row{{"path", "caf\xE9"}, {"content", Bytes("x")}, {"pdf", PdfDocument{.width = 3}}};
  EXPECT_EQ(to_json(row),
            R"({"path":"caf�","pdf":{"path":"","width":3,"height":0,"exception":""}})");
}

TEST(Json, EntityOffsetsCountCodePoints) {
  const NerOutput ner{.entities = {{.word = "Zoë", .start = 5, .end = 9}},
                      .text = std::make_shared<std::string>("😀 Zoë")};
  EXPECT_THAT(to_json(ner), HasSubstr(R"("start":2,"end":5)"));
  EXPECT_EQ(in_units(ner, OffsetUnit::utf16).entities[0].end, 6);
}

}  // namespace
}  // namespace octavo

#include "schema/arrow.hpp"

#include <gmock/gmock.h>

#include "octavo/json.hpp"

namespace octavo {
namespace {

/// pyarrow, Polars and Spark check the layout itself, in tests/python.
TEST(Arrow, RowsSurviveARoundTrip) {
  const Document document{.path = "p", .text = "é", .bboxes = {{"é", 0.5, 1, 2, 3, 4, 90}, {}}};
  ArrowBuilder builder({{"text", Kind::document}, {"odd", Kind::boolean}, {"page", {}, true}});
  std::vector<Row> rows;
  for (int page = 0; page < 11; ++page) {
    const List cells{page % 3 == 0 ? Value() : Value(document), page % 2 == 1, page};
    builder.append(cells);
    rows.push_back({{"text", cells[0]}, {"odd", cells[1]}, {"page", cells[2]}});
  }
  ArrowSchema schema{};
  ArrowArray array{};
  builder.finish(schema, array);

  EXPECT_EQ(arrow_kind(*schema.children[0]), Kind::document);
  ASSERT_EQ(array.length, rows.size());
  for (std::int64_t index = 0; index < array.length; ++index) {
    EXPECT_EQ(to_json(arrow_value(schema, array, index)), to_json(rows[index]));
  }

  // A consumer may move a child out, and use it after releasing the parent.
  ArrowArray pages = *array.children[2];
  array.children[2]->release = nullptr;
  array.release(&array);
  EXPECT_EQ(arrow_value(*schema.children[2], pages, 10).number(), 10);
  pages.release(&pages);
  schema.release(&schema);
}

TEST(Arrow, TextIsUtf8AndOffsetsCountCodePoints) {
  const NerOutput ner{.path = "\xff.pdf",
                      .entities = {{.word = "b", .start = 3, .end = 4}},
                      .text = std::make_shared<const std::string>("é b")};
  ArrowBuilder builder({{"ner", Kind::ner}});
  builder.append(List{ner});
  ArrowSchema schema{};
  ArrowArray array{};
  builder.finish(schema, array);
  const Row row = arrow_value(schema, array, 0).get<Row>();
  EXPECT_EQ(row.at_path("ner.path").get<std::string>(), "\uFFFD.pdf");
  EXPECT_EQ(row.at_path("ner.entities.0.start").number(), 2);
  array.release(&array);
  schema.release(&schema);
}

TEST(Arrow, AFieldMayHaveNoNameAndAnUnsignedIntegerKeepsItsSign) {
  const std::uint64_t largest = UINT64_MAX;
  std::array<const void*, 2> buffers{nullptr, &largest};
  ArrowSchema field{.format = "L"};
  ArrowArray values{.length = 1, .n_buffers = 2, .buffers = buffers.data()};
  ArrowSchema* fields = &field;
  ArrowArray* children = &values;
  const ArrowSchema type{.format = "+s", .n_children = 1, .children = &fields};
  const ArrowArray array{.length = 1,
                         .n_buffers = 1,
                         .n_children = 1,
                         .buffers = buffers.data(),
                         .children = &children};
  EXPECT_EQ(arrow_kind(type), Kind::record);
  EXPECT_EQ(arrow_value(type, array, 0)[""].number(), 0x1p64);
}

}  // namespace
}  // namespace octavo

#include "pipeline/condition.hpp"

#include <gmock/gmock.h>

#include "octavo/error.hpp"
#include "octavo/json.hpp"

namespace octavo {
namespace {

bool holds(const char* condition) {
  const Row row{{"page", 2}, {"doc", Document{.text = "Zoë", .bboxes = {{.text = "Zoë", .x = 7}}}}};
  return Condition(parse_json(condition)).holds(row, {{"fast", true}});
}

TEST(Condition, Holds) {
  for (const char* condition : {
           R"({"path": "page", "gte": 2, "lt": 2.5, "in": ["a", 2.0]})",
           R"({"path": "doc.bboxes.0.x", "eq": 7})",
           R"({"path": "doc.text.length", "eq": 3})",
           R"({"path": "doc.bboxes", "truthy": true})",
           R"({"path": "doc.exception", "truthy": false})",
           R"({"path": "doc.bboxes.1", "exists": false})",
           R"({"var": "fast", "eq": true})",
           R"({"not": {"path": "gone", "ne": 1}})",
           R"({"any": [{"var": "slow", "exists": true}, {"all": [{"path": "page", "lte": 2}]}]})",
       }) {
    EXPECT_TRUE(holds(condition)) << condition;
  }
}

TEST(Condition, Fails) {
  for (const char* condition : {
           R"({"path": "page", "gt": 2})",
           R"({"path": "page", "eq": "2"})",
           R"({"path": "page", "exists": false})",
           R"({"path": "doc.text", "lt": 1})",
           R"({"path": "gone", "ne": 1})",
           R"({"path": "gone", "truthy": false})",
           R"({"path": "gone", "exists": false, "ne": 1})",
           R"({"all": [{"path": "page", "eq": 2}, {"var": "fast", "eq": 1}]})",
       }) {
    EXPECT_FALSE(holds(condition)) << condition;
  }
}

TEST(Condition, RefusesWhatIsMalformed) {
  for (const char* condition : {
           R"("page")",
           R"({})",
           R"({"path": "page"})",
           R"({"path": "page", "var": "fast", "eq": 1})",
           R"({"path": "page", "equals": 1})",
           R"({"path": "page", "gt": "1"})",
           R"({"all": []})",
           R"({"not": {"path": "page", "eq": 1}, "path": "page"})",
       }) {
    EXPECT_THROW(holds(condition), Error) << condition;
  }
}

}  // namespace
}  // namespace octavo

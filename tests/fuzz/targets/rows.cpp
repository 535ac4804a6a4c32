/// A pipeline of stages that need no model or file, then JSON rows. They leave as JSON and Arrow.
#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "fuzz/target.hpp"
#include "octavo/json.hpp"
#include "schema/arrow.hpp"

namespace octavo::fuzz {
namespace {

constexpr std::array kStages{"DocumentDelta",     "NerConsistency", "NerMerger",
                             "PdfMergeImageText", "RegexNer",       "TextSplitter",
                             "TextToDocument"};

void cross_arrow(const Value& value) {
  ArrowBuilder builder({{"column", value.kind()}});
  builder.append({&value, 1});
  ArrowSchema schema{};
  ArrowArray array{};
  builder.finish(schema, array);
  arrow_value(schema, array, 0);
  schema.release(&schema);
  array.release(&array);
}

void run(std::string_view input) {
  const auto texts = parts(input, 1);
  const Value stages = parse_json(texts[0]);
  for (const Value& stage : stages.get<List>()) {
    if (std::ranges::count(kStages, stage["type"].get<std::string>()) == 0) fail("Not run here.");
  }
  std::vector<Row> rows;
  for (const std::string_view line : std::span(texts).subspan(1)) {
    rows.push_back(parse_json(line).get<Row>());
  }
  for (const Row& row : transform(stages, rows)) {
    const std::string written = to_json(row);
    check(to_json(parse_json(written)) == written, "A row reads back as it was written.");
    for (const auto& [name, value] : row) cross_arrow(value);
  }
}

const Registration registration("rows", run);

}  // namespace
}  // namespace octavo::fuzz

/// A pipeline, then a row and the variables for its conditions. No stage is run.
#include "octavo/pipeline.hpp"

#include "fuzz/target.hpp"
#include "octavo/error.hpp"
#include "octavo/json.hpp"
#include "pipeline/condition.hpp"
#include "pipeline/sources.hpp"

namespace octavo::fuzz {
namespace {

void check_round_trip(const Pipeline& pipeline) try {
  const std::string saved = to_json(pipeline.descriptors());
  check(to_json(Pipeline::from_json(saved).descriptors()) == saved, "Saving changes nothing.");
} catch (const Error& error) {
  check(false, error.what());
}

void run(std::string_view input) {
  const auto texts = parts(input, 3);
  const Pipeline pipeline = Pipeline::from_json(texts[0]);
  check_round_trip(pipeline);
  const Row row = texts[1].empty() ? Row::from_file("a.pdf") : parse_json(texts[1]).get<Row>();
  const Row vars = texts[2].empty() ? Row() : parse_json(texts[2]).get<Row>();
  for (const Stage& stage : pipeline.stages()) Condition(stage.settings().when).holds(row, vars);
  pipeline.output_columns(columns_of(row));
}

const Registration registration("pipeline", run);

}  // namespace
}  // namespace octavo::fuzz

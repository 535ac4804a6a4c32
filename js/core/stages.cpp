#include "stages.hpp"

#include <memory>
#include <string>
#include <utility>

#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "values.hpp"

namespace octavo::js {
namespace {

Row options_of(const Value& descriptor) {
  const Value options = descriptor["options"];
  return options.kind() == Kind::record ? options.get<Row>() : Row();
}

Outputs apply_user_stage(int index, const Call& visit) {
  Row row = visit.row();
  with_image_data(row, "full");
  const Value results = from_js(call(host(), "applyStage", index, to_js(row)));
  Outputs outputs;
  for (const Value& result : results.get<List>()) {
    outputs.push_back({.value = result["value"], .extras = result["extras"].get<Row>()});
  }
  return outputs;
}

Stage user_stage(const Value& descriptor, int index) {
  StageSpec spec{.name = descriptor["type"].get<std::string>(),
                 .inputs = {Input()},
                 .more_inputs = !descriptor["options"]["inputCols"].is_null(),
                 .frame = Frame::merged,
                 .reads_failures = true};
  spec.bind = [index](const Row&) {
    return Behaviour{
        .apply = [index](const Call& visit) { return apply_user_stage(index, visit); }};
  };
  const Value id = descriptor["id"];
  const auto flag = [&](const char* name, bool fallback) {
    return descriptor[name].is_null() ? fallback : descriptor[name].get<bool>();
  };
  return Stage(completed(std::move(spec)), options_of(descriptor), Dialect::typescript)
      .with({.id = id.is_null() ? "" : id.get<std::string>(),
             .enabled = flag("enabled", true),
             .when = descriptor["when"],
             .barrier = flag("barrier", false)});
}

}  // namespace

Stage make_stage(const Value& descriptor, int index, const Alteration& alter) {
  Row plain = descriptor.get<Row>();
  plain.erase("constructed");
  Stage stage = descriptor["user"].is_null() ? Pipeline::from_descriptors(List{plain}).stages()[0]
                                             : user_stage(descriptor, index);
  if (!alter) return stage;
  auto spec = std::make_shared<StageSpec>(stage.spec());
  spec->bind = [altered = alter(stage.behaviour())](const Row&) { return altered; };
  stage = Stage(spec, options_of(descriptor), Dialect::typescript).with(stage.settings());
  return descriptor["constructed"].is_null() ? stage.with_foreign_address() : stage;
}

Stage stand_in_for(const Value& descriptor) {
  const auto given = [&](const std::string& name, const Value& fallback) {
    const Value value = descriptor["options"][name];
    const auto* text = value.get_if<std::string>();
    return text != nullptr && !text->empty() ? value : fallback;
  };
  StageSpec spec{.name = "Unknown", .bind = [](const Row&) { return Behaviour(); }};
  Value output_column = "unknown";
  const Value type = descriptor["type"];
  for (const SpecPtr& known : registered_stages()) {
    if (type.kind() != Kind::string || !known->is_called(type.get<std::string>())) continue;
    spec.name = known->name;
    spec.output = known->output;
    spec.paged = known->paged;
    output_column = known->param("outputCol")->fallback(Dialect::typescript);
    for (const Param& param : known->params) {
      if (param.rules.writes == Kind::null) continue;
      spec.params.push_back({.name = param.name,
                             .nullable = true,
                             .python = given(param.name, param.fallback(Dialect::typescript)),
                             .rules = {.writes = param.rules.writes}});
    }
  }
  return {completed(std::move(spec)),
          {{"outputCol", given("outputCol", output_column)}},
          Dialect::typescript};
}

}  // namespace octavo::js

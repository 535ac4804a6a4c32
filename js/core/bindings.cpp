/// What TypeScript asks of the core: the `Core` of js/src/worker/core.ts.
#include <emscripten/bind.h>

#include <algorithm>
#include <array>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "alterations.hpp"
#include "embedded/built_in_pipelines.hpp"
#include "imaging/colour.hpp"
#include "octavo/error.hpp"
#include "octavo/json.hpp"
#include "octavo/pipeline.hpp"
#include "pipeline/wiring.hpp"
#include "stages.hpp"
#include "values.hpp"

namespace octavo::js {
namespace {

Value registry(const Value& /*request*/) {
  List stages;
  for (const SpecPtr& spec : registered_stages()) stages.emplace_back(describe_spec(*spec));
  Row pipelines;
  for (const EmbeddedFile& file : embedded::built_in_pipelines()) {
    pipelines.set(file.stem, parse_json(file.content));
  }
  Row hues;
  for (const auto& [group, hue] : group_hues()) hues.set(group, hue);
  return Row{{"stages", stages},
             {"hues", hues},
             {"schemas", describe_schemas()},
             {"pipelines", pipelines},
             {"noEmbeddedImages", kNoEmbeddedImages}};
}

Columns columns_from(const Row& kinds) {
  Columns columns;
  for (const auto& [name, label] : kinds) {
    columns.push_back({name});
#define OCTAVO_KIND(enumerator, type, text)                               \
  if (label.kind() == Kind::string && label.get<std::string>() == (text)) \
    columns.back().kind = Kind::enumerator;
    OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
  }
  return columns;
}

/// Adds the stages one at a time, so that each problem is known to be the last one's.
Value check(const Value& request) {
  const Value input = request["columns"];
  const Value descriptors = request["stages"];
  const auto columns_after = [&](const std::vector<Stage>& stages) {
    const Pipeline pipeline(stages);
    return input.is_null() ? Columns() : pipeline.output_columns(columns_from(input.get<Row>()));
  };
  std::vector<Stage> stages;
  List problems;
  for (const Value& descriptor : descriptors.get<List>()) {
    const auto index = static_cast<int>(stages.size());
    stages.push_back(stand_in_for(descriptor));
    try {
      std::vector<Stage> tried = stages;
      tried.back() = make_stage(descriptor, index);
      columns_after(tried);
      stages = std::move(tried);
    } catch (const Error& error) {
      problems.emplace_back(Row{{"index", index}, {"message", error.what()}});
    }
  }
  Row columns;
  for (const auto& [name, kind] : columns_after(stages)) {
    columns.set(name, kind == Kind::null ? Value() : kind_name(kind));
  }
  return Row{{"problems", problems},
             {"ids", stage_ids(stages)},
             {"columns", columns},
             {"descriptors", problems.empty() ? Pipeline(stages).descriptors() : Value()}};
}

std::vector<Row> rows_of(const Value& task) {
  const Value list = task["rows"];
  std::vector<Row> rows;
  for (const Value& row : list.get<List>()) rows.push_back(row.get<Row>());
  return rows;
}

RunOptions options_of(const Value& task) {
  return {.password = task["password"].get<std::string>(),
          .vars = task["vars"].get<Row>(),
          .offsets = OffsetUnit::utf16};
}

/// The pages that the task's first enabled stage, `first`, would read, without reading any.
Value list_pages(const Value& task) {
  List pages;
  const auto only_list = [&](const Behaviour& behaviour) {
    return Behaviour{.pages = [&pages, open = behaviour.pages](const Call& file) {
      return Pages{open(file).count, [&pages](int page, const Call&) {
                     pages.emplace_back(page);
                     return Outputs();
                   }};
    }};
  };
  const Pipeline pipeline{make_stage(task["first"], 0, only_list)};
  static_cast<void>(pipeline.transform(rows_of(task), options_of(task)));
  return pages;
}

void report(const StageEvent& event) {
  constexpr std::array kPhases{"start", "end", "skip"};
  host().call<void>("visit", to_js(Row{{"phase", kPhases.at(static_cast<std::size_t>(event.phase))},
                                       {"stage", event.stage},
                                       {"input", event.input},
                                       {"path", event.path},
                                       {"page", event.page ? Value(*event.page) : Value()},
                                       {"ms", event.milliseconds},
                                       {"rowsOut", event.rows_out},
                                       {"failure", event.failure}}));
}

/// The items of a list that concern the stage at `index`.
List for_stage(const Value& list, int index) {
  List items = list.get<List>();
  std::erase_if(items, [&](const Value& item) { return item["stage"].number() != index; });
  return items;
}

Value run(const Value& task) {
  const Value descriptors = task["stages"];
  List recorded;
  std::vector<Stage> stages;
  for (const Value& descriptor : descriptors.get<List>()) {
    const auto index = static_cast<int>(stages.size());
    stages.push_back(make_stage(descriptor, index, [&](Behaviour behaviour) {
      behaviour = with_faults(std::move(behaviour), for_stage(task["faults"], index));
      return task["record"].get<bool>()
                 ? recording(std::move(behaviour), index, recorded)
                 : replaying(std::move(behaviour), for_stage(task["recorded"], index));
    }));
  }
  RunOptions options = options_of(task);
  options.timing = true;
  options.on_stage = report;
  options.finish = [&](Row& row) { with_image_data(row, task["images"].get<std::string>()); };
  Stream stream = Pipeline(std::move(stages)).stream(rows_of(task), std::move(options));
  Repeats<val> repeats;
  while (const auto row = stream.next()) host().call<void>("row", row_to_js(*row, repeats));
  return recorded;
}

/// No exception crosses to JavaScript: the answer is `{value}` or `{error, name}`.
template <Value (*Function)(const Value&)>
val exported(val request) {  // NOLINT(performance-unnecessary-value-param): it outlives a wait.
  try {
    return to_js(Row{{"value", Function(from_js(request))}});
  } catch (const ConfigError& error) {
    return to_js(Row{{"error", error.what()}, {"name", "ConfigError"}});
  } catch (const std::exception& error) {
    return to_js(Row{{"error", error.what()}, {"name", "OctavoError"}});
  }
}

EMSCRIPTEN_BINDINGS(core) {
  emscripten::function("registry", exported<registry>);
  emscripten::function("check", exported<check>);
  emscripten::function("listPages", exported<list_pages>);
  emscripten::function("run", exported<run>);
}

}  // namespace
}  // namespace octavo::js

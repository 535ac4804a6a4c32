/// Pipelines as ScaleDP-TS's JSON. See docs/pipelines.md.
#include <algorithm>

#include "base/fail.hpp"
#include "base/suggest.hpp"
#include "embedded/built_in_pipelines.hpp"
#include "octavo/json.hpp"
#include "octavo/pipeline.hpp"
#include "pipeline/wiring.hpp"

namespace octavo {
namespace {

/// A value in a message. A list or a record may hold a key, so it is only named.
std::string shown(const Value& value) {
  const bool nests = value.kind() == Kind::list || value.kind() == Kind::record;
  return nests ? fmt::format("a {}", kind_name(value.kind())) : to_json(value);
}

template <class T>
T setting(const Row& descriptor, const char* key, T fallback) {
  const Value& value = descriptor[key];
  if (value.is_null()) return fallback;
  if (value.kind() != kind_of<T>) {
    fail<ConfigError>("A stage's `{}` must be a {}, not {}.", key, kind_name(kind_of<T>),
                      shown(value));
  }
  return value.get<T>();
}

Stage read_descriptor(const Value& value) {
  static const std::vector<std::string> keys{"type", "options", "id",     "enabled",
                                             "when", "barrier", "runtime"};
  const auto* descriptor = value.get_if<Row>();
  if (descriptor == nullptr) {
    fail<ConfigError>(R"(A stage is written {{"type": ..., "options": ...}}, not {}.)",
                      shown(value));
  }
  for (const auto& [key, unused] : *descriptor) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    fail<ConfigError>("A stage has no key \"{}\". Parameters go in `options`. {}", key,
                      suggest(key, keys));
  }
  const auto type = setting<std::string>(*descriptor, "type", "");
  if (type.empty()) fail<ConfigError>("A stage has no `type`.");
  const auto runtime = setting<Row>(*descriptor, "runtime", {});
  return Stage(type, setting<Row>(*descriptor, "options", {}), Dialect::typescript)
      .with_foreign_address()
      .with({.id = setting<std::string>(*descriptor, "id", ""),
             .enabled = setting(*descriptor, "enabled", true),
             .when = (*descriptor)["when"],
             .barrier = setting(*descriptor, "barrier", false),
             .runtime = runtime.empty() ? Value() : runtime});
}

/// `keeps_input` is what became of the stage's input column; null for a disabled stage.
Row spelled_out_options(const Stage& stage, const Value& keeps_input) {
  Row options;
  for (const Param& param : stage.spec().params) {
    const Value& given = stage.options()[param.name];
    const Value& value = param.name == "keepInputData" && given.is_null() ? keeps_input : given;
    if (param.rules.secret) continue;
    if (value.is_null() && param.fallback(Dialect::typescript).is_null()) continue;
    const double unit = param.rules.typescript_unit;
    options.set(param.name, unit == 1 || value.is_null() ? value : Value(value.number() / unit));
  }
  return options;
}

}  // namespace

Pipeline Pipeline::from_descriptors(const Value& descriptors) {
  const bool exported = descriptors.kind() == Kind::record;
  if (const Value version = descriptors["version"];
      exported && !version.is_null() && to_json(version) != "1") {
    fail<ConfigError>("This pipeline is of version {}, and only 1 is known.", to_json(version));
  }
  const Value list = exported ? descriptors["stages"] : descriptors;
  if (list.kind() != Kind::list) {
    fail<ConfigError>(R"(A pipeline is a list of stages, like [{{"type": "PdfToImage"}}].)");
  }
  std::vector<Stage> stages;
  for (const Value& descriptor : list.get<List>()) stages.push_back(read_descriptor(descriptor));
  return Pipeline(std::move(stages));
}

Pipeline Pipeline::from_json(std::string_view text) {
  Value descriptors;
  try {
    descriptors = parse_json(text);
  } catch (const Error& error) {
    throw ConfigError(error.what());
  }
  return from_descriptors(descriptors);
}

Pipeline Pipeline::built_in(std::string_view name) {
  for (const EmbeddedFile& file : embedded::built_in_pipelines()) {
    if (file.stem == name) return from_json(file.content);
  }
  fail<ConfigError>("There is no built-in pipeline \"{}\". {}", name,
                    suggest(name, built_in_names()));
}

std::vector<std::string> Pipeline::built_in_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded::built_in_pipelines()) names.emplace_back(file.stem);
  return names;
}

List Pipeline::descriptors() const {
  const std::vector<Step> steps = make_steps(stages_);
  auto step = steps.begin();
  List descriptors;
  for (const Stage& stage : stages_) {
    const StageSettings& settings = stage.settings();
    Value keeps_input;
    if (settings.enabled) {
      keeps_input =
          step->inputs.empty() || std::ranges::count(step->drops, step->inputs[0].column) == 0;
      ++step;
    }
    Row descriptor{{"type", stage.spec().name},
                   {"options", spelled_out_options(stage, keeps_input)}};
    if (!settings.id.empty()) descriptor.set("id", settings.id);
    if (!settings.enabled) descriptor.set("enabled", false);
    if (!settings.when.is_null()) descriptor.set("when", settings.when);
    if (settings.barrier) descriptor.set("barrier", true);
    if (!settings.runtime.is_null()) descriptor.set("runtime", settings.runtime);
    descriptors.emplace_back(std::move(descriptor));
  }
  return descriptors;
}

}  // namespace octavo

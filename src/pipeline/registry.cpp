#include <algorithm>
#include <mutex>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "base/suggest.hpp"
#include "octavo/spec.hpp"

namespace octavo {
namespace {

/// Only the Python module registers these. See docs/extras.md.
struct PythonOnly {
  std::string_view name;
  std::string_view extra;
  std::string_view alternative;
};
constexpr PythonOnly kPythonOnly[] = {
    {"CraftTextDetector", "easyocr", "PaddleTextDetector"},
    {"DSPyExtractor", "dspy", "LLMExtractor"},
    {"DocTROcr", "doctr", "PaddleTextRecognizer"},
    {"DocTRTextDetector", "doctr", "PaddleTextDetector"},
    {"EasyOcr", "easyocr", "PaddleTextRecognizer"},
    {"FastTextDetector", "doctr", "PaddleTextDetector"},
    {"SuryaOcr", "surya", "PaddleTextRecognizer"},
};

struct Registry {
  std::mutex mutex;
  std::vector<SpecPtr> specs;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

Param column_param(const char* name, Value fallback, const char* help, bool advanced = false) {
  const auto type = fallback.kind() == Kind::list ? ParamType::strings : ParamType::string;
  return {.name = name,
          .type = type,
          .python = std::move(fallback),
          .help = help,
          .rules = {.required = true, .advanced = advanced}};
}

std::vector<Param> wiring_params(const StageSpec& spec) {
  std::vector<Param> params;
  if (spec.inputs.size() == 1 && !spec.more_inputs) {
    params.push_back(column_param("inputCol", spec.inputs[0].column, "The column to read."));
  } else {
    List columns;
    for (const Input& input : spec.inputs) columns.emplace_back(input.column);
    params.push_back({.name = "inputCol",
                      .nullable = true,
                      .help = "Another way to give the first of `inputCols`.",
                      .rules = {.advanced = true}});
    params.push_back(column_param("inputCols", columns, "The columns to read."));
    params.back().rules.required = !spec.inputs.empty();
  }
  params.push_back(column_param("outputCol", spec.output_column, "The column to write."));
  if (spec.typescript_output_column)
    params.back().rules.typescript = *spec.typescript_output_column;
  return params;
}

std::vector<Param> paging_params() {
  return {{.name = "pageLimit",
           .type = ParamType::integer,
           .python = 0,
           .help = "The most pages to read from a file; 0 reads all.",
           .rules = {.min = 0}},
          {.name = "pages",
           .python = "",
           .help = "The pages to read, counted from 1 as a viewer does, such as \"1-3,7,10-\". "
                   "Empty reads all."}};
}

std::vector<Param> running_params() {
  return {column_param("pathCol", "path", "The column that holds the source's name.", true),
          column_param("pageCol", "page", "The column that holds the page, from 0.", true),
          {.name = "keepInputData",
           .type = ParamType::boolean,
           .nullable = true,
           .help = "Whether the input column stays. If unset, it stays for as long as a later "
                   "stage reads it.",
           .rules = {.advanced = true}},
          {.name = "propagateError",
           .type = ParamType::boolean,
           .python = false,
           .help = "Stop the run at the first failure, rather than record it in `exception`.",
           .rules = {.advanced = true}}};
}

}  // namespace

const Param* StageSpec::param(std::string_view param_name) const {
  const auto found = std::ranges::find(params, param_name, &Param::name);
  return found == params.end() ? nullptr : &*found;
}

SpecPtr completed(StageSpec spec) {
  std::vector<Param> params = wiring_params(spec);
  const auto append = [&](const std::vector<Param>& more) {
    params.insert(params.end(), more.begin(), more.end());
  };
  append(spec.params);
  if (spec.paged) append(paging_params());
  append(running_params());
  spec.params = std::move(params);
  for (const Param& param : spec.params) {
    if (spec.param(param.name) != &param) {
      fail<ConfigError>("{} declares the parameter \"{}\" twice.", spec.name, param.name);
    }
  }
  return std::make_shared<const StageSpec>(std::move(spec));
}

SpecPtr register_stage(StageSpec spec) {
  SpecPtr added = completed(std::move(spec));
  const std::scoped_lock lock(registry().mutex);
  auto& specs = registry().specs;
  if (std::ranges::find(specs, added->name, &StageSpec::name) != specs.end()) {
    fail<ConfigError>("A stage called {} is already registered.", added->name);
  }
  const auto order = [](const SpecPtr& s) { return std::tie(s->group, s->name); };
  specs.insert(std::ranges::upper_bound(specs, order(added), {}, order), added);
  return added;
}

std::vector<SpecPtr> registered_stages() {
  const std::scoped_lock lock(registry().mutex);
  return registry().specs;
}

SpecPtr find_stage(std::string_view name) {
  std::vector<std::string> names;
  for (const SpecPtr& spec : registered_stages()) {
    if (spec->is_called(name)) return spec;
    names.push_back(spec->name);
    names.insert(names.end(), spec->aliases.begin(), spec->aliases.end());
  }
  for (const PythonOnly& stage : kPythonOnly) {
    if (stage.name != name) continue;
    fail<ConfigError>(R"({} runs only in Python, with the extra "{}". Here, use {}.)", name,
                      stage.extra, stage.alternative);
  }
  fail<ConfigError>("There is no stage \"{}\". {}", name, suggest(name, names));
}

bool StageSpec::is_called(std::string_view wanted) const {
  return name == wanted || std::ranges::find(aliases, wanted) != aliases.end();
}

}  // namespace octavo

#include "listings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "native/model_store.hpp"
#include "octavo/json.hpp"
#include "octavo/pipeline.hpp"
#include "pipeline/reference.hpp"
#include "terminal.hpp"

namespace octavo::cli {
namespace {

std::string all_stages() {
  std::string text;
  std::string group;
  for (const SpecPtr& spec : registered_stages()) {
    const std::string title(group_title(spec->group));
    if (std::exchange(group, title) != title) text += title + "\n";
    text += fmt::format("  {:<25}{}\n", spec->name, spec->summary);
  }
  return text +
         fmt::format("\nBuilt-in pipelines: {}\n", fmt::join(Pipeline::built_in_names(), ", "));
}

std::string one_stage(const StageSpec& spec) {
  std::string text = fmt::format("{}\n{}\n{}\n", spec.name, spec.summary, wiring_sentence(spec));
  for (const Param& param : spec.params) {
    text += fmt::format("\n  {}: {}; default {}\n      {}\n", param.name, allowed_values(param),
                        default_value(spec, param), param.help);
  }
  std::erase(text, '`');
  return text;
}

}  // namespace

std::string describe_stages(const std::string& name, bool json) {
  if (std::ranges::count(Pipeline::built_in_names(), name) > 0) {
    return to_json(Pipeline::built_in(name).descriptors(), 2) + "\n";
  }
  if (!json) return name.empty() ? all_stages() : one_stage(*find_stage(name));
  if (!name.empty()) return to_json(describe_spec(*find_stage(name)), 2) + "\n";
  List specs;
  for (const SpecPtr& spec : registered_stages()) specs.emplace_back(describe_spec(*spec));
  return to_json(specs, 2) + "\n";
}

std::string list_models() {
  std::string text;
  for (const StoredModel& model : stored_models()) {
    text +=
        fmt::format("{:<48}{:>9}  {}\n", model.name, megabytes(model.bytes), model.folder.string());
  }
  const ModelFolders folders = model_folders();
  return printable(
      fmt::format("{}\nModels download, when first needed, to {}\nTo supply one yourself, put its "
                  "files in {}\n",
                  text.empty() ? "There are no models on this machine yet.\n" : text,
                  folders.hub.string(), (folders.own / "OWNER" / "NAME").string()));
}

}  // namespace octavo::cli
